//! The command behind Open MPI's wrappers, and its programs under `mpirun`.

use crate::shell::{Shell, assert_mentions};

/// The ranks talk through shared memory, and may be more than the cores.
const MPIRUN: &str = "OMP_TARGET_OFFLOAD=mandatory DEVICERTL_DEVICES=2 \
    mpirun --allow-run-as-root --oversubscribe --mca pml ob1 --mca btl ^tcp -n 2";

#[test]
fn ranks_exchange_halos_and_a_missing_update_names_its_rank() {
    let shell = Shell::new();
    // Of the 2^16 that start in the first cell, (2^16 - C(16, 8)) / 2 move to its left.
    let output = shell.ok(&format!(
        r#"cp "$CHECKOUT/examples/halo.c" .
        OMPI_CC='devicertl cc --arch virtual32' mpicc -O2 halo.c -o halo && {MPIRUN} ./halo"#
    ));
    let shares = ["rank 0 holds 39203", "rank 1 holds 26333"];
    assert_mentions(&output, &shares);
    shell.assert_has_our_runtime("halo");

    let check = format!("OMPI_CC='devicertl cc --check' mpicc halo.c -o halo && {MPIRUN} ./halo");
    assert_mentions(&shell.ok(&check), &shares);
    let outcome = shell.run(&format!("sed -i '/target update to/d' halo.c; {check}"));
    assert_ne!(outcome.code, Some(0));
    assert_mentions(&outcome.stderr, &["error[stale-map]", "rank 1"]);
}

#[test]
fn mpifort_builds_fortran_kernels() {
    let output = Shell::new().ok(&format!(
        r#"cat > ranks.f90 <<'END'
program ranks
  ! The whole of Debian's mpif.h is for gfortran's kinds.
  include 'mpif-handles.h'
  integer :: rank, square, error
  call mpi_init(error)
  call mpi_comm_rank(mpi_comm_world, rank, error)
  !$omp target map(from: square)
  square = (rank + 2)**2
  !$omp end target
  print '(a, i0)', 'square ', square
  call mpi_finalize(error)
end
END
        OMPI_FC='devicertl fc --arch virtual32' mpifort ranks.f90 -o ranks && {MPIRUN} ./ranks"#
    ));
    assert_mentions(&output, &["square 4", "square 9"]);
}
