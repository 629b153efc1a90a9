#!/usr/bin/env bash
# scripts/mpirun.sh RANKS COMMAND... runs that many ranks on this machine alone, however few its cores. The tests use it.
if ! mpirun --version 2>&1 | grep -q 'Open MPI'; then exec mpirun -n "$@"; fi
export HWLOC_COMPONENTS=-gl,-opencl PMIX_MCA_ptl_tcp_if_include=lo OMP_WAIT_POLICY=passive
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
exec mpirun --oversubscribe --bind-to none --mca plm isolated --mca pml ob1 --mca btl self,vader \
  --mca oob_tcp_if_include lo --mca mpi_yield_when_idle 1 -n "$@"
