/* Finds pi with one OpenCL device for each MPI rank. Nothing here is particular to Weft, whose
 * device is the cores that the rank is bound to.
 *
 *     mpicc mpi.c -lOpenCL -o pi && mpirun -n 2 --bind-to core ./pi
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <mpi.h>
#include <stdio.h>

enum { ITEMS = 4096, STRIPS = 1 << 24 };

/* The area under 4 / (1 + x * x), with the strips dealt out among all ranks' work-items. */
static const char *source =
    "kernel void integrate(global double *sums, int strips, int ranks, int rank)\n"
    "{\n"
    "    int id = get_global_id(0), items = get_global_size(0);\n"
    "    double sum = 0;\n"
    "    for (int i = rank * items + id; i < strips; i += ranks * items) {\n"
    "        double x = (i + 0.5) / strips;\n"
    "        sum += 4 / (1 + x * x);\n"
    "    }\n"
    "    sums[id] = sum / strips;\n"
    "}\n";

static void check(cl_int status, const char *what)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "%s failed with OpenCL error %d\n", what, status);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

static double integrate(cl_device_id device, cl_int ranks, cl_int rank)
{
    static double sums[ITEMS];
    cl_int status;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "making a context");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "making a queue");
    cl_mem buffer = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof sums, NULL, &status);
    check(status, "making a buffer");
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(status, "making the program");
    check(clBuildProgram(program, 1, &device, "", NULL, NULL), "building the program");
    cl_kernel kernel = clCreateKernel(program, "integrate", &status);
    check(status, "making the kernel");

    const cl_int numbers[] = {STRIPS, ranks, rank};
    check(clSetKernelArg(kernel, 0, sizeof buffer, &buffer), "setting an argument");
    for (cl_uint i = 0; i < 3; i++)
        check(clSetKernelArg(kernel, i + 1, sizeof *numbers, &numbers[i]), "setting an argument");
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS}, NULL, 0, NULL, NULL),
          "launching the kernel");
    check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof sums, sums, 0, NULL, NULL),
          "reading the sums");

    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    double sum = 0;
    for (int i = 0; i < ITEMS; i++)
        sum += sums[i];
    return sum;
}

int main(int count, char **arguments)
{
    int rank, ranks, threading;
    /* A driver has threads of its own, but they never call MPI. */
    MPI_Init_thread(&count, &arguments, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    cl_platform_id platform;
    cl_device_id device;
    cl_uint units;
    check(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "finding a device");
    check(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL),
          "a query");
    printf("rank %d of %d, compute units: %u\n", rank, ranks, units);

    double part = integrate(device, ranks, rank), pi = 0;
    MPI_Reduce(&part, &pi, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("pi is %.10f\n", pi);
    MPI_Finalize();
    return 0;
}
