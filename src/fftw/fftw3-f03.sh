#!/bin/sh
# Prints fftw3.f03, the Fortran 2003 interface. The argument is fftw3.f, which has the constants.
set -eu

declare_argument() {
    name=${1#*:}
    case $1 in
    int:*) type='integer(C_INT), value' ;;
    ints:*) type='integer(C_INT), intent(in)' name="$name(*)" ;;
    size:*) type='integer(C_SIZE_T), value' ;;
    double:*) type='real(C_DOUBLE), value' ;;
    result:*) type='real(C_DOUBLE), intent(out)' ;;
    kind:*) type='integer(C_FFTW_R2R_KIND), value' ;;
    kinds:*) type='integer(C_FFTW_R2R_KIND), intent(in)' name="$name(*)" ;;
    iodim*:*) type="type($prefix${1%:*}), intent(in)" name="$name(*)" ;;
    real:*) type="real($precision)" name="$name(*)" ;;
    complex:*) type="complex(${precision}_COMPLEX)" name="$name(*)" ;;
    text:*) type='character(C_CHAR), intent(in)' name="$name(*)" ;;
    pointer:*) type='type(C_PTR), value' ;;
    function:*) type='type(C_FUNPTR), value' ;;
    esac
    echo "      $type :: $name"
}

# routine RESULT NAME 'TYPE:ARGUMENT...'
routine() {
    case $1 in
    void) head=subroutine ;;
    int) head='integer(C_INT) function' ;;
    double) head='real(C_DOUBLE) function' ;;
    pointer) head='type(C_PTR) function' ;;
    esac
    names=
    for argument in ${3-}; do
        names="${names:+$names, }${argument#*:}"
    done
    echo "    $head $prefix$2 &"
    echo "        ($names) &"
    echo "        bind(C, name='$prefix$2')"
    echo '      import'
    for argument in ${3-}; do
        declare_argument "$argument"
    done
    echo "    end ${head##* }"
}

# guru FAMILY ARRAYS LAST_ARGUMENTS
guru() {
    for bits in '' 64; do
        routine pointer "plan_guru${bits}_$1" \
            "int:rank iodim$bits:dims int:howmany_rank iodim$bits:howmany_dims $2 $3"
    done
    routine void "execute_$1" "pointer:p $2"
}

# planners FAMILY IN OUT LAST_ARGUMENTS
planners() {
    routine pointer "plan_$1" "int:rank ints:n $2:in $3:out $4"
    routine pointer "plan_many_$1" "int:rank ints:n int:howmany $2:in ints:inembed int:istride
        int:idist $3:out ints:onembed int:ostride int:odist $4"
    guru "$1" "$2:in $3:out" "$4"
}

fourier() {
    planners "$@"
    routine pointer "plan_$1_1d" "int:n $2:in $3:out $4"
    routine pointer "plan_$1_2d" "int:n0 int:n1 $2:in $3:out $4"
    routine pointer "plan_$1_3d" "int:n0 int:n1 int:n2 $2:in $3:out $4"
}

routines() {
    fourier dft complex complex 'int:sign int:flags'
    fourier dft_r2c real complex int:flags
    fourier dft_c2r complex real int:flags
    guru split_dft 'real:ri real:ii real:ro real:io' int:flags
    guru split_dft_r2c 'real:in real:ro real:io' int:flags
    guru split_dft_c2r 'real:ri real:ii real:out' int:flags
    planners r2r real real 'kinds:kind int:flags'
    routine pointer plan_r2r_1d 'int:n real:in real:out kind:kind int:flags'
    routine pointer plan_r2r_2d 'int:n0 int:n1 real:in real:out kind:kind0 kind:kind1 int:flags'
    routine pointer plan_r2r_3d 'int:n0 int:n1 int:n2 real:in real:out kind:kind0 kind:kind1
        kind:kind2 int:flags'

    routine void destroy_plan pointer:p
    routine void cleanup
    routine void set_timelimit double:t
    routine double cost pointer:p
    routine double estimate_cost pointer:p
    routine void flops 'pointer:p result:add result:mul result:fmas'
    routine void print_plan pointer:p
    routine void fprint_plan 'pointer:p pointer:output_file'
    routine pointer sprint_plan pointer:p

    routine int init_threads
    routine void cleanup_threads
    routine void plan_with_nthreads int:nthreads
    routine int planner_nthreads
    routine void make_planner_thread_safe

    routine void forget_wisdom
    routine void export_wisdom 'function:write_char pointer:data'
    routine void export_wisdom_to_file pointer:output_file
    routine int export_wisdom_to_filename text:filename
    routine pointer export_wisdom_to_string
    routine int import_wisdom 'function:read_char pointer:data'
    routine int import_wisdom_from_file pointer:input_file
    routine int import_wisdom_from_filename text:filename
    routine int import_wisdom_from_string text:input_string
    routine int import_system_wisdom

    routine pointer malloc size:n
    routine pointer alloc_real size:n
    routine pointer alloc_complex size:n
    routine void free pointer:p
    routine int alignment_of real:p
}

echo "! The Fortran 2003 interface of FFTW 3, for libfftk-fftw3. Include it after 'use iso_c_binding'."
echo '  integer, parameter :: C_FFTW_R2R_KIND = C_INT32_T'
sed -n 's/^ *integer,/  integer(C_INT),/p' "$1"
for pair in fftw_:C_DOUBLE fftwf_:C_FLOAT; do
    prefix=${pair%:*} precision=${pair#*:}
    cat <<END

  type, bind(C) :: ${prefix}iodim
    integer(C_INT) :: n, is, os
  end type
  type, bind(C) :: ${prefix}iodim64
    integer(C_INTPTR_T) :: n, is, os
  end type

  interface
END
    routines
    echo '  end interface'
done
