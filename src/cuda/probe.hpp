// Finds out whether CUDA, and each GPU, can be used.
#pragma once

namespace treefold::detail::gpu {

// Throw an Error that says why not.
void require_cuda();
void require_device(int device);

}  // namespace treefold::detail::gpu
