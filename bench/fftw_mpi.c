/* bench-fftw-mpi estimate|measure INPUT.npy OUTPUT.npy LENGTH...
 *
 * What a user of FFTW-MPI writes in place of fftk-mpi: a forward transform of a complex64 file over
 * all its axes, in place, with the result in natural order. Each rank reads and writes its own part
 * through MPI-IO. Any failure ends the job. */
#include <fftw3-mpi.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_BYTES = 128, MOST_AXES = 8, FIRST_LENGTH = 4 };

/* In elements. */
typedef struct {
    ptrdiff_t room, in_count, in_first, out_count, out_first;
} share;

static share find_share(int rank, const ptrdiff_t *shape, unsigned flags) {
    share own = {0};
    if (rank == 1) {
        own.room =
            fftwf_mpi_local_size_1d(shape[0], MPI_COMM_WORLD, FFTW_FORWARD, flags, &own.in_count,
                                    &own.in_first, &own.out_count, &own.out_first);
        return own;
    }
    own.room = fftwf_mpi_local_size(rank, shape, MPI_COMM_WORLD, &own.in_count, &own.in_first);
    for (int axis = 1; axis < rank; axis++) {
        own.in_count *= shape[axis];
        own.in_first *= shape[axis];
    }
    own.out_count = own.in_count;
    own.out_first = own.in_first;
    return own;
}

static MPI_Offset offset_of(ptrdiff_t element) {
    return HEADER_BYTES + (MPI_Offset)element * (MPI_Offset)sizeof(fftwf_complex);
}

int main(int argc, char **argv) {
    const int rank = argc - FIRST_LENGTH;
    if (rank < 1 || rank > MOST_AXES) {
        return EXIT_FAILURE;
    }
    ptrdiff_t shape[MOST_AXES];
    for (int axis = 0; axis < rank; axis++) {
        shape[axis] = strtol(argv[FIRST_LENGTH + axis], NULL, 10);
    }
    MPI_Init(&argc, &argv);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    fftwf_mpi_init();
    const unsigned flags = strcmp(argv[1], "measure") == 0 ? FFTW_MEASURE : FFTW_ESTIMATE;
    const share own = find_share(rank, shape, flags);
    fftwf_complex *data = fftwf_alloc_complex((size_t)own.room);
    fftwf_plan plan =
        fftwf_mpi_plan_dft(rank, shape, data, data, MPI_COMM_WORLD, FFTW_FORWARD, flags);
    if (data == NULL || plan == NULL) {
        return EXIT_FAILURE;
    }

    char header[HEADER_BYTES];
    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, argv[2], MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
    MPI_File_read_at(file, 0, header, HEADER_BYTES, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_File_read_at(file, offset_of(own.in_first), data, (int)own.in_count, MPI_C_FLOAT_COMPLEX,
                     MPI_STATUS_IGNORE);
    MPI_File_close(&file);

    fftwf_execute(plan);

    MPI_File_open(MPI_COMM_WORLD, argv[3], MPI_MODE_WRONLY | MPI_MODE_CREATE, MPI_INFO_NULL, &file);
    if (own.out_first == 0) {
        MPI_File_write_at(file, 0, header, HEADER_BYTES, MPI_BYTE, MPI_STATUS_IGNORE);
    }
    MPI_File_write_at(file, offset_of(own.out_first), data, (int)own.out_count, MPI_C_FLOAT_COMPLEX,
                      MPI_STATUS_IGNORE);
    MPI_File_close(&file);

    fftwf_destroy_plan(plan);
    fftwf_free(data);
    return MPI_Finalize();
}
