! Constructs for which flang, or a repair, writes code that all threads run.
program no_races
  implicit none
  integer :: values(64), own, i
  complex(8) :: products(2)
  !$omp target parallel num_threads(4) private(own)
  !$omp task depend(out: own) shared(own)
  own = 1
  !$omp end task
  !$omp taskwait
  !$omp end target parallel

  !$omp target teams num_teams(2) map(i)
  if (size(values) > 0) then
    !$omp loop
    do i = 1, 64
      values(i) = i
    end do
  end if
  !$omp end target teams
  if (sum(values) /= 2080) error stop

  ! No atomic update multiplies these, so the teams take a lock.
  products = 1
  !$omp target teams distribute num_teams(4) reduction(*: products)
  do i = 1, 4
    products = products * (0, 1)
  end do
  if (any(products /= 1)) error stop
  print '(a)', 'finished'
end program
