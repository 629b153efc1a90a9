#include <stdio.h>

#include <treefold.h>

int main(void) {
  float values[] = {0x1p24F, 1, 1, 1}, total = 0;
  const int64_t shape[] = {4};
  const treefold_array in = {.data = values, .dtype = TREEFOLD_FLOAT32, .rank = 1, .shape = shape};
  const treefold_array out = {.data = &total, .dtype = TREEFOLD_FLOAT32};

  treefold_executor* cpu = NULL;
  treefold_status status = treefold_on_cpu(0, &cpu);
  if (status == TREEFOLD_OK) status = treefold_reduce(cpu, &in, &out, TREEFOLD_SUM, NULL);
  if (status != TREEFOLD_OK) fprintf(stderr, "%s\n", treefold_last_message());
  treefold_executor_release(cpu);
  return total == 0x1p24F + 2 ? 0 : 1;
}
