! The routines that omp_lib spells with a trailing underscore, which take references and blank-padded text.
! prints: level 0 of 1
program fortran_api
  use omp_lib
  use iso_c_binding
  implicit none
  integer(8) :: got(6), allocator, address
  type(omp_alloctrait) :: traits(1)
  type(c_ptr) :: block
  character(16) :: format, captured
  character(4) :: short
  ! Variables, because LLVM 22 may read a literal as if it were on the stack.
  character(14) :: level = 'level %L of %N'
  character(12) :: thread = 'thread %0.2n'

  traits(1) = omp_alloctrait(omp_atk_alignment, 1024)
  got = -1
  !$omp target map(got, format, captured, short) map(to:traits, level, thread) map(from:block, allocator)
  allocator = omp_init_allocator(omp_default_mem_space, 1, traits)
  block = omp_alloc(100_c_size_t, allocator)
  call omp_free(block, allocator)
  call omp_destroy_allocator(allocator)

  call omp_set_affinity_format(level)
  got(1) = omp_get_affinity_format(format)
  got(2) = omp_capture_affinity(captured, thread)
  got(3) = omp_capture_affinity(short, thread)
  call omp_display_affinity('')

  call omp_set_num_threads(5)
  got(4) = omp_get_max_threads()
  got(5) = merge(1, 0, logical(omp_in_parallel()))
  got(6) = omp_get_team_size(0)
  !$omp end target

  address = transfer(block, address)
  if (address == 0 .or. mod(address, 1024_8) /= 0) error stop 'the alignment trait was ignored'
  if (format /= 'level %L of %N' .or. got(1) /= 14) error stop 'wrong affinity format'
  if (captured /= 'thread 00' .or. short /= 'thre' .or. any(got(2:3) /= 9)) error stop 'wrong captured affinity'
  if (any(got(4:6) /= [5, 0, 1])) error stop 'wrong ICV'
  print '(a)', 'PASS'
end program
