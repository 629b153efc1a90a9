// host SOURCE ITEMS GROUP_SIZE [HOW]... runs `kernel void run(global int* in, global int* out)` once for each
// HOW, in a new context each time. HOW says how `in` gets its values: see `input`.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { most_items = 256 };

static int values[most_items];

static cl_mem input(cl_context context, cl_command_queue queue, size_t bytes, const char* how) {
  if (strcmp(how, "wrap") == 0) return clCreateBuffer(context, CL_MEM_USE_HOST_PTR, bytes, values, NULL);
  const size_t half = bytes / 2;
  const int is_short = strcmp(how, "short") == 0;
  cl_mem buffer = clCreateBuffer(context, is_short ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE, bytes, NULL, NULL);
  if (is_short || strcmp(how, "halves") == 0) {
    clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, half, values, 0, NULL, NULL);
    if (!is_short) clEnqueueWriteBuffer(queue, buffer, CL_TRUE, half, half, values, 0, NULL, NULL);
  }
  if (strcmp(how, "write") == 0)
    clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, bytes, values, 0, NULL, NULL);
  if (strcmp(how, "fill") == 0)
    clEnqueueFillBuffer(queue, buffer, values, sizeof(int), 0, bytes, 0, NULL, NULL);
  if (strcmp(how, "map") == 0) {
    int* mapped =
        clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, NULL, NULL, NULL);
    for (size_t i = 0; i < bytes / sizeof(int); ++i) mapped[i] = values[i];
    clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL);
  }
  if (strcmp(how, "copy") == 0) {
    cl_mem first = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, values, NULL);
    clEnqueueCopyBuffer(queue, first, buffer, 0, 0, bytes, 0, NULL, NULL);
    clFinish(queue);
    clReleaseMemObject(first);
  }
  return buffer;
}

static void run(cl_device_id device, const char* source, size_t items, size_t group_size, const char* how) {
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  if (clBuildProgram(program, 1, &device, "", NULL, NULL) != CL_SUCCESS) exit(1);
  cl_kernel kernel = clCreateKernel(program, "run", NULL);
  if (kernel == NULL) exit(1);

  // A smaller buffer's number would be given to the next, once it is released.
  clReleaseMemObject(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(int), values, NULL));
  cl_mem in = input(context, queue, items * sizeof(int), how);
  cl_mem out = clCreateBuffer(context, CL_MEM_READ_WRITE, items * sizeof(int), NULL, NULL);
  clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void*)&in);
  clSetKernelArg(kernel, 1, sizeof(cl_mem), (const void*)&out);
  if (items == 1) {
    clEnqueueTask(queue, kernel, 0, NULL, NULL);
  } else {
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group_size, 0, NULL, NULL);
  }
  int first = 0;
  clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof first, &first, 0, NULL, NULL);
  printf("got %d\n", first);
  clReleaseMemObject(in);
  clReleaseMemObject(out);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
}

int main(int count, char** arguments) {
  if (count < 4) return 2;
  for (int i = 0; i < most_items; ++i) values[i] = i + 1;
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  for (int i = 4; i < count; ++i)
    run(device, arguments[1], strtoul(arguments[2], NULL, 10), strtoul(arguments[3], NULL, 10), arguments[i]);
  return 0;
}
