! Generated target regions of seed @SEED@. Each must give the results of its serial version.
module regions
  use omp_lib
  implicit none
contains
@FUNCTIONS@
end module

program main
  use regions
  implicit none
  integer :: only = -1, checked = 0, failed = 0
  character(16) :: argument
  if (command_argument_count() > 0) then
    call get_command_argument(1, argument)
    read (argument, *) only
  end if
@CHECKS@
  if (failed > 0 .or. checked == 0) stop 1
  print '(a)', 'PASS'
contains
  subroutine check(region, cells, device, serial)
    integer :: region, cells, first
    external :: device, serial
    integer(8) :: got(0:cells - 1), expected(0:cells - 1)
    if (only >= 0 .and. only /= region) return
    got = 0
    expected = 0
    call serial(expected)
    call device(got)
    checked = checked + 1
    if (all(got == expected)) return
    failed = failed + 1
    first = findloc(got == expected, .false., 1) - 1
    print '(*(g0))', 'seed @SEED@ region ', region, ': ', count(got /= expected), ' of ', cells, &
      ' results are wrong; results(', first, ') is ', got(first), ', not ', expected(first)
  end subroutine
end program
