! Array descriptors reach each launch as they are at that moment, also when the launch is queued.
! env: DEVICERTL_LAUNCH=fast
! only: nvidia
module fields
  implicit none
  integer, allocatable :: weights(:)
contains
  subroutine scale(part, order)
    integer, intent(inout) :: part(:)
    integer, intent(inout) :: order
    integer :: i, n
    n = size(part)
    !$omp target teams distribute parallel do depend(inout:order) nowait
    do i = 1, n
      part(i) = mod(3 * part(i) + weights(lbound(weights, 1)) + size(part), 1009)
    end do
    ! The descriptor of a dummy argument does not outlive the call.
    !$omp taskwait
  end subroutine
end module

program main
  use fields
  implicit none
  integer, target :: values(64)
  integer :: want(64), order, step, i, total, last
  integer, pointer :: view(:)
  values = 1
  want = 1
  do step = 1, 20
    allocate(weights(step:step + 3))
    weights = step
    last = 40 + step
    !$omp target data map(to:weights) map(tofrom:values)
    call scale(values(step:last), order)
    do i = 1, 3
      !$omp target depend(inout:order) nowait
      values(1) = mod(2 * values(1) + weights(ubound(weights, 1)), 1009)
      !$omp end target
    end do
    !$omp taskwait
    !$omp end target data
    want(step:last) = mod(3 * want(step:last) + step + 41, 1009)
    do i = 1, 3
      want(1) = mod(2 * want(1) + step, 1009)
    end do
    deallocate(weights)

    view => values(step:2 * step)
    total = 0
    !$omp target teams distribute parallel do reduction(+:total)
    do i = 1, step + 1
      total = total + view(i)
    end do
    if (.not. associated(view, values(step:2 * step))) error stop 'the pointer changed'
    if (total /= sum(want(step:2 * step))) error stop 'wrong sum'
  end do

  ! New bounds for the same descriptor on the device, and the old ones again.
  do step = 1, 6
    allocate(weights(mod(step, 2):3))
    !$omp target data map(alloc:weights)
    do i = 1, 2
      !$omp target map(from:total)
      total = lbound(weights, 1)
      !$omp end target
      if (total /= mod(step, 2)) error stop 'old bounds'
    end do
    !$omp end target data
    deallocate(weights)
  end do
  if (any(values /= want)) error stop 'wrong values'
  print '(a)', 'PASS'
end program
