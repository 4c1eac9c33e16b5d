! A program as users of FFTW's Fortran 2003 interface write one. CI links it to the stand-in.
program modern
    use, intrinsic :: iso_c_binding
    implicit none
    include 'fftw3.f03'
    type(C_PTR) :: plan
    real(C_DOUBLE) :: x(4)
    complex(C_DOUBLE_COMPLEX) :: y(3)

    plan = fftw_plan_dft_r2c_1d(4, x, y, flags=FFTW_ESTIMATE)
    x = [1, 2, 3, 4]
    call fftw_execute_dft_r2c(plan, x, y)
    call fftw_destroy_plan(plan)
    if (.not. all(abs(y - [(10, 0), (-2, 2), (-2, 0)]) < 1e-12)) error stop 'wrong bins'
end program modern
