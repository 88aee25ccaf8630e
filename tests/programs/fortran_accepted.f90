! `devicertl fc` compiles what flang alone refuses: `ieee_arithmetic`, `depend` on data constructs,
! OpenMP 5.2 with no flag, and complex powers, functions and results on NVIDIA.
module complex_cases
  use, intrinsic :: ieee_arithmetic, only: ieee_is_nan
  implicit none
  !$omp declare target enter(twice, apply, results)
contains
  complex function twice(z, label)
    complex, value :: z
    character(*) :: label
    twice = len(label) * z
  end function

  complex function apply(f, z)
    procedure(twice) :: f
    complex :: z
    apply = f(z, 'ab')
  end function

  subroutine results(r, z, n)
    complex(8) :: r(16), z
    complex :: w
    integer :: n
    w = cmplx(z)
    r(1:8) = [z**z, z**n, z**2 + z**4, sinh(z), acos(z), atanh(z), exp(z), asinh(z)]
    r(9:15) = [w**w, w**(-n), cosh(w), asin(w), acosh(w), atan(w), apply(twice, w)]
    r(16) = merge(1, 2, ieee_is_nan(sqrt(-real(z))))
  end subroutine
end module

program main
  use complex_cases
  implicit none
  complex(8) :: z, got(16), want(16)
  integer :: x(4), order, n
  z = (0.5d0, -1.25d0)
  n = 5 + command_argument_count()
  !$omp target map(from: got) map(to: z)
  call results(got, z, n)
  !$omp end target
  call results(want, z, n)
  if (any(.not. abs(got - want) < [(1d-13, n = 1, 8), (1d-5, n = 9, 16)])) then
    print *, 'expected', want, 'got', got
    stop 1
  end if

  x = 1
  !$omp target enter data map(to: x) depend(out: order) nowait
  !$omp target depend(inout: order) nowait
  x(1) = 2
  !$omp end target
  !$omp target update from(x) depend(inout: order) nowait
  !$omp taskwait
  if (x(1) /= 2) error stop 'the update did not wait for the kernel'
  !$omp target depend(inout: order) nowait
  x(2) = 3
  !$omp end target
  !$omp target exit data map(from: x) depend(in: order)
  if (x(2) /= 3) error stop 'the exit did not wait for the kernel'
  print '(a)', 'PASS'
end program
