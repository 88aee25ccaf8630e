! A time loop that passes the same array of assumed shape to each step.
program main
  integer :: values(64), i
  values = 0
  !$omp target data map(values)
  do i = 1, 20
    call step(values)
  end do
  !$omp end target data
  print '(i0)', sum(values)
contains
  subroutine step(values)
    integer :: values(:)
    !$omp target
    values(size(values)) = values(size(values)) + 1
    !$omp end target
  end subroutine
end program
