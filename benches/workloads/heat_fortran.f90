! heat.c in Fortran, on arrays of assumed shape.
program heat
  use iso_c_binding
  implicit none
  integer, parameter :: side = 512, steps = 20
  real(8), allocatable :: start(:, :), u(:, :), next(:, :)
  real(8), target :: changes
  real(8) :: wanted
  logical(c_bool) :: correct

  interface
    logical(c_bool) function bench_turn(name) bind(c)
      import
      character(kind=c_char) :: name(*)
    end function
    logical(c_bool) function bench_start() bind(c)
      import
    end function
    subroutine bench_stop(result, bytes) bind(c)
      import
      type(c_ptr), value :: result
      integer(c_size_t), value :: bytes
    end subroutine
    subroutine bench_report(correct) bind(c)
      import
      logical(c_bool), value :: correct
    end subroutine
    real(c_double) function bench_heat(start) bind(c)
      import
      real(c_double) :: start(*)
    end function
  end interface

  allocate (start(side, side), u(side, side), next(side, side))
  wanted = bench_heat(start)
  !$omp target data map(to: start) map(alloc: u, next)
  do while (bench_turn("heat_in_fortran" // c_null_char))
    correct = .true.
    do while (bench_start())
      changes = simulate(start, u, next, side)
      call bench_stop(c_loc(changes), c_sizeof(changes))
      correct = correct .and. changes == wanted
    end do
    call bench_report(correct)
  end do
  !$omp end target data

contains

  real(8) function simulate(start, u, next, n)
    real(8) :: start(:, :), u(:, :), next(:, :)
    integer :: n, x, y, s
    !$omp target teams distribute parallel do collapse(2)
    do y = 1, n
      do x = 1, n
        u(x, y) = start(x, y)
        next(x, y) = start(x, y)
      end do
    end do
    simulate = 0
    do s = 1, steps
      simulate = simulate + step(u, next, n)
    end do
  end function

  real(8) function step(u, next, n)
    real(8) :: u(:, :), next(:, :), change
    integer :: n, x, y
    !$omp target teams distribute parallel do
    do y = 1, n
      u(1, y) = u(n - 1, y)
      u(n, y) = u(2, y)
    end do
    !$omp target teams distribute parallel do
    do x = 1, n
      u(x, 1) = u(x, n - 1)
      u(x, n) = u(x, 2)
    end do
    change = 0
    !$omp target teams distribute parallel do collapse(2) reduction(max: change)
    do y = 2, n - 1
      do x = 2, n - 1
        next(x, y) = 0.25d0 * (u(x - 1, y) + u(x + 1, y) + u(x, y - 1) + u(x, y + 1))
        change = max(change, abs(next(x, y) - u(x, y)))
      end do
    end do
    !$omp target teams distribute parallel do collapse(2)
    do y = 1, n
      do x = 1, n
        u(x, y) = next(x, y)
      end do
    end do
    step = change
  end function
end program
