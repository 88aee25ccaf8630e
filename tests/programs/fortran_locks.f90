! flang leaves it to the runtime to keep a warp's lanes apart in critical regions and at locks.
! needs: locks-across-teams
program fortran_locks
  use omp_lib
  implicit none
  integer, parameter :: n = 300
  integer :: by_critical, by_lock, by_nest_lock, i
  integer(omp_lock_kind) :: lock
  integer(omp_nest_lock_kind) :: nest

  by_critical = 0; by_lock = 0; by_nest_lock = 0
  !$omp target map(lock, nest)
  call omp_init_lock(lock)
  call omp_init_nest_lock(nest)
  !$omp end target

  !$omp target teams distribute parallel do map(by_critical, by_lock, by_nest_lock, lock, nest)
  do i = 1, n
    !$omp critical
    by_critical = by_critical + 1
    !$omp end critical
    call omp_set_lock(lock)
    by_lock = by_lock + 1
    call omp_unset_lock(lock)
    call enter(lock)
    by_lock = by_lock + 1
    call omp_unset_lock(lock)
    call omp_set_nest_lock(nest)
    call omp_set_nest_lock(nest)
    call omp_unset_nest_lock(nest)
    by_nest_lock = by_nest_lock + 1
    call omp_unset_nest_lock(nest)
  end do

  if (by_critical /= n .or. by_lock /= 2 * n .or. by_nest_lock /= n) error stop 'an update was lost'
  print '(a)', 'PASS'
contains
  subroutine enter(wanted)
    !$omp declare target
    integer(omp_lock_kind) :: wanted
    do while (.not. omp_test_lock(wanted))
    end do
  end subroutine
end program
