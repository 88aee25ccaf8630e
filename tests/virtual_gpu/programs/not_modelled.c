#pragma omp begin declare target
int defined_nowhere(void);
double of_the_host(double) __asm__("erfc");
#pragma omp end declare target

int main(void) {
  int result = 0;
#pragma omp target map(result)
  {
    result++;
#if defined(UNDEFINED)
    result = defined_nowhere(); // undefined
    result += of_the_host(result); // the host has it
#elif defined(__NVPTX__)
    result = __nvvm_read_ptx_sreg_pm0(); // nvidia intrinsic
    __asm__ volatile("pmevent 3;");      // nvidia assembly
#elif defined(__AMDGPU__)
    result = __builtin_amdgcn_ds_permute(result, 1); // amd intrinsic
    __asm__ volatile("s_icache_inv");                // amd assembly
#endif
  }
  return result;
}
