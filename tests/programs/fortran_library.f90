! Fortran's assignment, allocatables, pointers, characters and intrinsics give in a kernel what the
! host's Fortran runtime gives, on seeded arrays that are strided, reversed, overlapping or empty.
! With optimisation flang expands most of these calls itself, and takes ten times as long.
! compile: -O0
module cases
  implicit none
  integer, parameter :: most = 3000
  ! What a run computed, and the line that computed each value.
  type :: journal
    integer :: used
    integer :: line(most)
    real(8) :: value(most)
  end type
  type :: point
    integer :: id = 7
    real(8) :: place(2) = [1.5, 2.5]
    integer, allocatable :: tags(:)
  end type
  type :: cloud
    type(point) :: first
    type(point), allocatable :: rest(:)
    character(:), allocatable :: name
    real, pointer :: weight => null()
  end type
  type :: shape_
    integer :: corners = 0
  end type
  type, extends(shape_) :: square
    real :: side = 2
  end type
  interface note
    module procedure note_real, note_int, note_text
  end interface
contains
  subroutine note_real(log, line, x)
    !$omp declare target
    type(journal) :: log
    integer, value :: line
    real(8), intent(in) :: x(:)
    integer :: i
    do i = 0, size(x)
      log%used = log%used + 1
      log%line(log%used) = line
      log%value(log%used) = size(x)
      if (i > 0) log%value(log%used) = x(i)
    end do
  end subroutine

  subroutine note_int(log, line, x)
    !$omp declare target
    type(journal) :: log
    integer, value :: line
    integer, intent(in) :: x(:)
    call note_real(log, line, real(x, 8))
  end subroutine

  subroutine note_text(log, line, x)
    !$omp declare target
    type(journal) :: log
    integer, value :: line
    character(*), intent(in) :: x
    integer :: i
    call note_int(log, line, [(iachar(x(i:i)), i = 1, len(x))])
  end subroutine

  subroutine double_all(x, n)
    !$omp declare target
    integer :: n, x(n)
    x = 2 * x
  end subroutine

  subroutine reductions(log, k, r, keep)
    !$omp declare target
    type(journal) :: log
    integer :: k(:, :), d
    real(8) :: r(:, :)
    logical :: keep(:, :)
    call note(log, 101, [sum(k), product(k / 4), maxval(k), minval(k, keep), count(keep), iall(k), iany(k), iparity(k)])
    call note(log, 102, [sum(r, keep), product(r), maxval(r), minval(r), norm2(r), real(sum(real(r, 4)), 8)])
    call note(log, 103, [maxloc(k), minloc(r, keep), maxloc(r, back=.true.), findloc(k, 3), findloc(keep, .true., back=.true.)])
    call note(log, 104, merge(1, 0, [all(keep), any(keep), parity(keep)]))
    call note(log, 105, [real(sum(cmplx(r, k, 8))), aimag(product(cmplx(r, k, 8), keep))])
    call note(log, 106, int([sum(int(k, 8)), int(maxval(int(k, 2)), 8), int(minval(int(k, 1)), 8)]))
    do d = 1, 2
      call note(log, 107, [sum(k, d), maxval(k, d, keep), count(keep, d), iany(k, d), maxloc(k, d), findloc(k, 2, d)])
      call note(log, 108, [product(r, d), minval(r, d), norm2(r, d), real(minloc(r, d, keep, back=.true.), 8)])
      call note(log, 109, merge(1, 0, [all(keep, d), any(keep, d), parity(keep, d)]))
    end do
  end subroutine

  subroutine transformations(log, k, r, keep)
    !$omp declare target
    type(journal) :: log
    integer :: k(:, :), d
    real(8) :: r(:, :)
    logical :: keep(:, :)
    call note(log, 201, [matmul(r, transpose(r)), matmul(transpose(k), r), matmul(r, sum(r, 1)), matmul(sum(r, 2), r)])
    call note(log, 202, [dot_product(sum(r, 1), sum(k, 1)), real(dot_product(cmplx(sum(r, 1), 1, 8), cmplx(2, sum(k, 1), 8)))])
    call note(log, 203, [pack(k, keep), pack(k, keep, [k, 5, 6]), unpack([k], keep, -k), unpack([k], keep, 0)])
    call note(log, 204, [reshape(k, [2, 3, 2], [8, 9], [2, 3, 1]), reshape(k, [size(k)]), cshift([k], -3), eoshift([k], 2, 9)])
    do d = 1, 2
      call note(log, 205, [spread(k, d + 1, 2), cshift(k, 1, d), cshift(k, sum(k, d), d), eoshift(k, -1, dim=d)])
      call note(log, 206, [eoshift(k, mod(sum(k, d), 3), sum(k, d), d)])
    end do
    call note(log, 207, [transfer(r, [0]), transfer([k, 1, 2], 0, 2)])
  end subroutine

  subroutine assignments(log, k)
    !$omp declare target
    type(journal) :: log
    integer, target :: k(:, :)
    integer, allocatable :: a(:, :), b(:, :), v(:)
    integer, pointer :: p(:, :), q(:)
    integer :: status
    a = k
    a = a(size(a, 1):1:-1, :)
    call note(log, 301, [a, lbound(a), ubound(a)])
    allocate(b(-1:1, 2:3), source=4)
    allocate(b(1, 1), stat=status)
    call move_alloc(b, a)
    call note(log, 302, [a, lbound(a), min(status, 1), merge(1, 0, allocated(b))])
    allocate(b, mold=a)
    v = [k]
    v = [v, lbound(b), v]
    v(2:) = v(:size(v) - 1)
    call double_all(v(::2), size(v(::2)))
    where (v > 2) v = cshift(v, 1)
    forall (status = 1:size(v), v(status) > 0) v(status) = v(size(v) + 1 - status)
    call note(log, 303, v)
    p(0:, 5:) => k
    call note(log, 304, [lbound(p), merge(1, 0, [associated(p, k), associated(p, k(:, 2:)), is_contiguous(p)])])
    allocate(q(6), source=[1, 2, 3, 4, 5, 6])
    p(1:2, 0:2) => q
    call note(log, 305, p(2, :))
    deallocate(q)
    deallocate(v)
    deallocate(v, stat=status)
    call note(log, 306, [min(status, 1), merge(1, 0, associated(q))])
  end subroutine

  subroutine derived_types(log, k)
    !$omp declare target
    type(journal) :: log
    integer :: k(:, :)
    type(cloud) :: one, copy
    type(cloud), allocatable :: many(:)
    class(shape_), allocatable :: figure, other
    allocate(one%rest(2))
    one%rest(2)%tags = [k]
    one%first%tags = [4, 5]
    one%name = 'cumulus'
    copy = one
    one%rest(2)%tags = -1
    many = [copy, one]
    many = many(2:1:-1)
    call note(log, 401, [copy%rest(1)%id, copy%rest(2)%tags, many(1)%rest(2)%tags, many(2)%first%tags])
    call note(log, 402, many(2)%name)
    call note(log, 403, merge(1, 0, [allocated(copy%rest(1)%tags), associated(copy%weight)]))
    allocate(square :: figure)
    other = figure
    select type (other)
    class is (square)
      call note(log, 404, [int(other%side), merge(1, 0, [same_type_as(other, figure), extends_type_of(figure, shape_())])])
    end select
  end subroutine

  subroutine characters(log, word, n)
    !$omp declare target
    type(journal) :: log
    character(*) :: word
    integer :: n
    character(:), allocatable :: text
    character(4) :: list(3)
    text = trim(word) // repeat('ab', n)
    text = text // adjustr(word) // adjustl(' ' // word)
    call note(log, 501, text)
    call note(log, 502, [index(text, 'ab'), index(text, 'ab', .true.), scan(text, 'bl'), verify(text, 'of', .true.), len_trim(text)])
    list = [character(4) :: word, 'of', text(3:)]
    call note(log, 503, maxval(list) // minval(list) // max(word, text))
    call note(log, 504, [maxloc(list), findloc(list, 'of'), index(list, 'f'), merge(1, 0, [list < word, text == word])])
  end subroutine

  subroutine numbers(log, x, n)
    !$omp declare target
    type(journal) :: log
    real(8) :: x
    integer :: n
    call note(log, 601, [fraction(x), spacing(x), rrspacing(x), scale(x, n), set_exponent(x, n), nearest(x, -1d0), erfc_scaled(x)])
    call note(log, 602, [mod(x, 0.3d0), modulo(-x, 0.3d0), real(spacing(real(x)), 8), x**n, bessel_jn(n, x), bessel_yn(n, x)])
    call note(log, 603, [exponent(x), exponent(real(x)), nint(x), selected_int_kind(n), selected_real_kind(n)])
    call note(log, 604, [bessel_jn(1, n, x), bessel_yn(0, n, x)])
  end subroutine

  subroutine everything(log, k, r, keep, n)
    !$omp declare target
    type(journal) :: log
    integer :: k(:, :), n
    real(8) :: r(:, :)
    logical :: keep(:, :)
    log%used = 0
    call reductions(log, k, r, keep)
    call transformations(log, k, r, keep)
    call assignments(log, k)
    call derived_types(log, k)
    call characters(log, 'offload  ', n)
    call numbers(log, 0.7d0 + 1.3d0 * n, n)
  end subroutine
end module

program main
  use cases
  use omp_lib
  implicit none
  integer, parameter :: runs = 6
  ! The first row, the last row, the step and the last column of each run's section.
  integer :: cut(4, runs) = reshape([1, 6, 1, 4,  1, 6, 2, 3,  6, 2, -1, 2,  3, 2, 1, 3,  1, 4, 1, 0,  2, 2, 1, 1], [4, runs])
  type(journal), save :: got(runs), want
  integer :: k(6, 4), i, run, state = 12345
  real(8) :: r(6, 4)
  logical :: keep(6, 4), on_host = .true.
  do i = 0, 23
    state = mod(state * 1103 + 12347, 65521)
    k(mod(i, 6) + 1, i / 6 + 1) = mod(state, 11) - 4
    r(mod(i, 6) + 1, i / 6 + 1) = (mod(state, 29) - 14) / 8d0
    keep(mod(i, 6) + 1, i / 6 + 1) = mod(state, 3) /= 0
  end do
  !$omp target teams distribute parallel do map(to: k, r, keep, cut) map(from: got, on_host)
  do run = 1, runs
    if (run == 1) on_host = omp_is_initial_device()
    call everything(got(run), k(cut(1, run):cut(2, run):cut(3, run), :cut(4, run)), &
      r(cut(1, run):cut(2, run):cut(3, run), :cut(4, run)), keep(cut(1, run):cut(2, run):cut(3, run), :cut(4, run)), run)
  end do
  if (on_host) error stop 'the kernel ran on the host'
  do run = 1, runs
    call everything(want, k(cut(1, run):cut(2, run):cut(3, run), :cut(4, run)), &
      r(cut(1, run):cut(2, run):cut(3, run), :cut(4, run)), keep(cut(1, run):cut(2, run):cut(3, run), :cut(4, run)), run)
    do i = 1, max(want%used, got(run)%used)
      if (got(run)%value(i) == want%value(i)) cycle
      if (abs(got(run)%value(i) - want%value(i)) <= 1d-12 * abs(want%value(i))) cycle
      print *, 'run', run, 'note', want%line(i), 'value', i, 'expected', want%value(i), 'got', got(run)%value(i)
      stop 1
    end do
  end do
  print '(a)', 'PASS'
end program
