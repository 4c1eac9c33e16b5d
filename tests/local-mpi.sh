# shellcheck shell=sh
# Keeps Open MPI on this machine, over shared memory and loopback, for the tests and the benchmark.
export OMPI_MCA_plm=isolated OMPI_MCA_ras=^slurm,gridengine,tm,lsf OMPI_MCA_oob_tcp_if_include=lo
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_osc=sm
# It would look for graphics cards and displays.
export HWLOC_COMPONENTS=-gl,-opencl,-pci HWLOC_PLUGINS_PATH=/nonexistent
# Any user may start more ranks than there are cores, and a failure brings no advice from mpirun.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_orte_execute_quiet=1
