! A task with a shared variable. flang 22 crashes when it compiles one for AMD.
! needs: nvidia
program fortran_task
  implicit none
  integer :: tasks

  tasks = 0
  !$omp target map(tasks)
  !$omp task shared(tasks)
  tasks = tasks + 1
  !$omp end task
  !$omp taskwait
  !$omp end target
  if (tasks /= 1) error stop 'the task did not run once'
  print '(a)', 'PASS'
end program
