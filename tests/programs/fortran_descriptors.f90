! Array descriptors reach each launch as they are at that moment, also when the launch is queued.
! env: DEVICERTL_LAUNCH=fast
! only: nvidia
! unchecked: the pool of `DEVICERTL_LAUNCH=fast` hides allocations from the checker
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

  subroutine add(into, from, total)
    integer :: into(0:, :), total, i, j
    integer, optional :: from(:)
    logical :: has_from
    has_from = present(from)
    !$omp target teams distribute parallel do collapse(2) reduction(+:total)
    do j = 1, size(into, 2)
      do i = 0, size(into, 1) - 1
        if (has_from) into(i, j) = into(i, j) + from(j) + size(from)
        total = total + into(i, j)
      end do
    end do
  end subroutine

  subroutine mark(part, first)
    integer :: part(:), first
    !$omp target map(always, tofrom: part(first:first + 1))
    part(first + 1) = part(first) + size(part)
    !$omp end target
  end subroutine

  ! Arrays of assumed shape, present or not, with more descriptors than the device keeps.
  subroutine check_dummy_arrays
    integer :: grid(4, 50), want(4, 50), row(200), step, first, last, j, total
    grid = 0
    want = 0
    row = [(j, j = 1, 200)]
    do step = 1, 4000
      if (step == 20) then
        !$omp target enter data map(to: grid, row)
      end if
      first = 1 + mod(step, 47)
      last = first + mod(step, 3)
      total = 0
      if (mod(step, 7) == 0) then
        call add(grid(:, first:last), total=total)
      else
        call add(grid(:, first:last), row(first:50 + mod(step, 149)), total)
        do j = first, last
          want(:, j) = want(:, j) + j + 51 + mod(step, 149) - first
        end do
      end if
      if (total /= sum(want(:, first:last))) error stop 'wrong sum of a dummy array'
    end do
    do first = 2, 4
      call mark(row(first:), 10 * first)
      if (row(11 * first) /= 10 * first + 200) error stop 'wrong section of a dummy array'
    end do
    if (all(grid == want)) error stop 'a present array was copied back'
    !$omp target exit data map(from: grid) map(release: row)
    if (any(grid /= want)) error stop 'wrong dummy array'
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
  call check_dummy_arrays
  if (any(values /= want)) error stop 'wrong values'
  print '(a)', 'PASS'
end program
