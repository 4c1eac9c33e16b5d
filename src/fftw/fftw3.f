! The constants of FFTW 3's Fortran interface, for libfftk-fftw3.
! This file suits both the fixed and the free form of source.
      integer, parameter :: FFTW_FORWARD = -1
      integer, parameter :: FFTW_BACKWARD = 1
      integer, parameter :: FFTW_MEASURE = 0
      integer, parameter :: FFTW_DESTROY_INPUT = 1
      integer, parameter :: FFTW_UNALIGNED = 2
      integer, parameter :: FFTW_CONSERVE_MEMORY = 4
      integer, parameter :: FFTW_EXHAUSTIVE = 8
      integer, parameter :: FFTW_PRESERVE_INPUT = 16
      integer, parameter :: FFTW_PATIENT = 32
      integer, parameter :: FFTW_ESTIMATE = 64
      integer, parameter :: FFTW_NO_SIMD = 131072
      integer, parameter :: FFTW_WISDOM_ONLY = 2097152
      integer, parameter :: FFTW_R2HC = 0
      integer, parameter :: FFTW_HC2R = 1
      integer, parameter :: FFTW_DHT = 2
      integer, parameter :: FFTW_REDFT00 = 3
      integer, parameter :: FFTW_REDFT01 = 4
      integer, parameter :: FFTW_REDFT10 = 5
      integer, parameter :: FFTW_REDFT11 = 6
      integer, parameter :: FFTW_RODFT00 = 7
      integer, parameter :: FFTW_RODFT01 = 8
      integer, parameter :: FFTW_RODFT10 = 9
      integer, parameter :: FFTW_RODFT11 = 10
