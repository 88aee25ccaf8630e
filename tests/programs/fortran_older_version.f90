! The clauses of combined constructs before OpenMP 5.1, where flang splits them otherwise.
! compile: -fopenmp-version=45
program fortran_older_version
  use omp_lib
  implicit none
  integer :: threads(5), limits(2), limit, i, total, last, first
  integer, allocatable :: chosen(:)

  limits = [4, 10]
  limit = 3
  chosen = [7, 5]
  !$omp target teams distribute thread_limit(4) map(threads)
  do i = 1, 1
    !$omp parallel
    if (omp_get_thread_num() == 0) threads(1) = omp_get_num_threads()
    !$omp end parallel
  end do
  !$omp target teams distribute parallel do thread_limit(limits(2)) num_threads(100) map(threads)
  do i = 1, 1
    threads(2) = omp_get_num_threads()
  end do
  !$omp target teams thread_limit(2 * limit) map(threads)
  !$omp parallel
  if (omp_get_team_num() + omp_get_thread_num() == 0) threads(3) = omp_get_num_threads()
  !$omp end parallel
  !$omp end target teams
  !$omp target map(threads)
  !$omp teams num_teams(1) thread_limit(limit + 1)
  !$omp parallel
  if (omp_get_thread_num() == 0) threads(5) = omp_get_num_threads()
  !$omp end parallel
  !$omp end teams
  !$omp end target
  !$omp target teams distribute parallel do thread_limit(chosen(2)) map(threads)
  do i = 1, 1
    threads(4) = omp_get_num_threads()
  end do
  if (any(threads < 1 .or. threads > [4, 10, 6, 5, 4])) error stop 'thread_limit'

  total = 1
  first = 5
  !$omp target parallel do reduction(+: total) lastprivate(last) firstprivate(first)
  do i = 1, 10
    total = total + first
    last = i
  end do
  if (total /= 51 .or. last /= 10) error stop 'the results of a combined construct'
  print '(a)', 'PASS'
end program
