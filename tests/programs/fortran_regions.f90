! Parallel regions and synchronisation in Fortran.
program fortran_regions
  use omp_lib
  implicit none
  integer :: threads, by_critical, by_lock, singles, masked, inner, total, i
  integer(omp_lock_kind) :: lock

  threads = 0; by_critical = 0; by_lock = 0; singles = 0; masked = 0; inner = 0; total = 0
  !$omp target map(threads, by_critical, by_lock, singles, masked, inner, total) map(alloc:lock)
  call omp_init_lock(lock)
  !$omp parallel num_threads(37)
  !$omp critical
  by_critical = by_critical + 1
  !$omp end critical
  call omp_set_lock(lock)
  by_lock = by_lock + 1
  call omp_unset_lock(lock)
  !$omp barrier
  !$omp single
  threads = omp_get_num_threads()
  singles = singles + by_lock
  !$omp end single
  !$omp masked filter(3)
  masked = masked + omp_get_thread_num()
  !$omp end masked
  !$omp parallel
  !$omp atomic
  inner = inner + omp_get_level()
  !$omp end parallel
  !$omp end parallel
  call omp_destroy_lock(lock)
  !$omp end target

  if (threads /= 37) error stop 'wrong team size'
  if (by_critical /= threads .or. by_lock /= threads) error stop 'an update was lost'
  if (singles /= threads .or. masked /= 3) error stop 'single or masked ran on the wrong threads'
  if (inner /= 2 * threads) error stop 'wrong level in a nested region'

  !$omp target map(total)
  !$omp parallel do reduction(+:total) num_threads(50)
  do i = 1, 1000
    total = total + i
  end do
  !$omp end target
  if (total /= 500500) error stop 'wrong sum in a team'
  print '(a)', 'PASS'
end program
