! `devicertl check` must report the two marked lines, and nothing else.
program mistakes
  implicit none
  integer, allocatable :: a(:)
  integer :: b(100), total, i
  allocate (a(100))
  a = 1
  total = 0
  !$omp target data map(to: a) map(from: b)
  !$omp target teams distribute parallel do reduction(+: total)
  do i = 1, 100
    total = total + a(i)
  end do
  a = 5
  !$omp target teams distribute parallel do map(total)
  do i = 1, 100
    b(i) = a(i) ! // stale
    total = total + i ! // race
  end do
  !$omp end target data
  print *, b(100)
end program
