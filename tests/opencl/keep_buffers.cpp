// Oclgrind gives a new buffer a released one's number, and with it that one's record of which bytes were
// written. So for its checks to be right, no buffer is ever released.
#include <CL/cl.h>

cl_int clReleaseMemObject(cl_mem /*buffer*/) { return CL_SUCCESS; }
