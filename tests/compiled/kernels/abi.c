// Constructs whose IR shows each fact of the abi crate. Every clause has a number of its own.
void use(long);

#define PRAGMA(text) _Pragma(#text)
#define LOOP(name, type, ...)                                                                      \
  void name(type n) {                                                                              \
    PRAGMA(omp __VA_ARGS__)                                                                        \
    for (type i = 0; i < n; i++) use(i);                                                           \
  }

#pragma omp begin declare target
LOOP(blocks, int, for schedule(static))
LOOP(chunks, unsigned, for schedule(static, 7))
LOOP(dynamic, long, for schedule(dynamic))
LOOP(guided, unsigned long, for schedule(guided))
LOOP(runtime, int, for schedule(runtime))
LOOP(automatic, int, for schedule(auto))
LOOP(simd_chunks, long, for simd schedule(simd : static, 7))
LOOP(ordered, int, for ordered schedule(dynamic))
LOOP(monotonic, int, for schedule(monotonic : dynamic))
LOOP(team_blocks, unsigned long, distribute dist_schedule(static))
LOOP(team_chunks, int, distribute dist_schedule(static, 7))
#pragma omp end declare target

void spmd(int n) {
  double sum = 0, product = 1;
  char any = 0;
#pragma omp target teams distribute parallel for num_teams(11) thread_limit(96)                    \
    reduction(+ : sum) reduction(* : product) reduction(| : any)
  for (int i = 0; i < n; i++) sum += i, product *= i, any |= i;
}

void generic(void) {
#pragma omp target
  {
    int first = 1, second = 2;
#pragma omp parallel num_threads(13) if (1)
#pragma omp master
    use(first + second);
  }
}
