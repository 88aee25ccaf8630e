! A kernel's `print` and `write` give the host's text, and `stop` ends it with its code or text.
! prints: device sum 55 1.5 T (1.,-2.)
! prints: no advance, 12
! stops stop: Fortran STOP: code 3
! stops error: Fortran ERROR STOP: a bad item
! stops unit: only to units *, 6 and 0
module lines
  implicit none
  type :: pair
    integer :: key(2) = [3, 4]
    real :: weight = 0.25
  end type
contains
  subroutine fill(text, i)
    !$omp declare target
    character(90) :: text(12)
    character(3) :: small
    integer :: i, status
    real(8) :: x, harvest(3)
    x = (-3.75d0)**(3 * i - 12)
    text = ''
    write (text(1), *) 'item', i, real(x), i > 2, 'a', 'b', cmplx(i, 0.5), pair()
    write (text(2), '(i4, i5.3, 1x, z4, b9.8, l2, a6, a2, sp, i3)') i, -i, 77 * i, i, i > 2, 'four', 'four', i
    write (text(3), '(f12.4, e13.4, es13.4, en13.2, d12.3, g13.5, 1p, e12.3e3)') x, x, x, x, x, x, x
    write (text(4), '(f0.2, 1x, g0, t40, "it''s", tl8, i1, tr12, f4.1)') x, 0.5 * i, i, 1000.0 * i
    write (text(5:8), '("<", 2(i2, ","), :, i2, ">")') i, 2, 3, 4, 5
    write (text(9:10), '(a / *(i3, :, ";"))') 'list', [1, 2, i]
    write (small, '(i5)', iostat=status) i
    call random_number(harvest)
    write (text(11), *) status /= 0, all(harvest >= 0 .and. harvest < 1), harvest(1) /= harvest(2)
  end subroutine
end module

program main
  use lines
  implicit none
  character(90) :: got(12, 8), want(12)
  character(8) :: argument
  integer :: i, j, fault
  call get_command_argument(1, argument)
  fault = findloc([character(8) :: 'stop', 'error', 'unit'], argument, 1)
  !$omp target teams distribute parallel do map(from: got)
  do i = 1, 8
    call fill(got(:, i), i)
    if (fault == 1) stop 3
    if (fault == 2) error stop 'a bad item'
    if (fault == 3) write (10, *) i
    if (i == 5) then
      print *, 'device sum', 11 * i, 1.5, .true., (1.0, -2.0)
      write (*, '(a)', advance='no') 'no advance, '
      write (6, '(i0)') 12
      flush (6)
    end if
  end do
  do i = 1, 8
    call fill(want, i)
    do j = 1, 12
      if (got(j, i) == want(j)) cycle
      print '(a)', 'expected ' // want(j), 'got      ' // got(j, i)
      stop 1
    end do
  end do
  print '(a)', 'PASS'
end program
