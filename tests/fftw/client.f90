! A program as users of FFTW's old Fortran interface write one. CI links it to the stand-in.
program client
    implicit none
    include 'fftw3.f'
    integer(8) :: plan
    real :: x(4, 2) = reshape([1, 2, 3, 4, 0, 0, 0, 1], [4, 2])
    complex :: y(3, 2)
    complex, parameter :: expected(3, 2) = reshape([(11, 0), (-2, 3), (-3, 0), &
                                                    (9, 0), (-2, 1), (-1, 0)], [3, 2])

    call sfftw_plan_dft_r2c_2d(plan, 4, 2, x, y, FFTW_ESTIMATE)
    call sfftw_execute_dft_r2c(plan, x, y)
    call sfftw_destroy_plan(plan)
    if (.not. all(abs(y - expected) < 1e-5)) error stop 'wrong bins'
end program client
