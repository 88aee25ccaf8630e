// A CUDA driver that does each piece of work as late as CUDA's rules allow, so that a missing wait
// gives a wrong result. It stands in front of the virtual GPU's driver, which does the work.
//
// Its calls are logged to the file in LAZY_LOG. LAZY_MEMORY is the size of its memory. With
// LAZY_HARDWARE it passes for an H100 that runs nothing, or whose kernels fail with that error.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <elf.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OUT_OF_MEMORY = 2, NOT_FOUND = 500, NOT_READY = 600, INVALID_VALUE = 1 };
enum { MOST_BLOCKS = 1 << 16 };

// Calls the virtual GPU's function. Each argument travels as a word.
#define NEXT(name, ...) ((int (*)())dlsym(RTLD_NEXT, #name))(__VA_ARGS__)

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static void unlock(int *held) { pthread_mutex_unlock(&lock); }
#define LOCKED __attribute__((cleanup(unlock))) int held = pthread_mutex_lock(&lock)

static void note(const char *format, ...) {
  static FILE *log;
  if (!getenv("LAZY_LOG")) return;
  LOCKED;
  if (!log) log = fopen(getenv("LAZY_LOG"), "w");
  va_list arguments;
  va_start(arguments, format);
  vfprintf(log, format, arguments);
  va_end(arguments);
  fputc('\n', log);
  fflush(log);
}

static long setting(const char *name) { return getenv(name) ? atol(getenv(name)) : -1; }
static int is_hardware(void) { return setting("LAZY_HARDWARE") >= 0; }

// The virtual GPU would refuse an image for real hardware.
void __wrap___tgt_register_lib(void *descriptor) {
  const char *name = is_hardware() ? "__tgt_register_lib" : "__wrap___tgt_register_lib";
  ((void (*)(void *))dlsym(is_hardware() ? RTLD_DEFAULT : RTLD_NEXT, name))(descriptor);
}

// Contexts.
static __thread void *current;
static size_t stack_bytes = 1024;
static int fault;

int cuDevicePrimaryCtxRetain(void **context, int device) {
  note("open %d", device);
  return NEXT(cuDevicePrimaryCtxRetain, context, device);
}
int cuCtxSetCurrent(void *context) { return NEXT(cuCtxSetCurrent, current = context); }
int cuCtxGetLimit(size_t *value, int limit) {
  if (limit || !is_hardware()) return NEXT(cuCtxGetLimit, value, limit);
  *value = stack_bytes;
  return 0;
}
int cuCtxSetLimit(int limit, size_t value) {
  if (!limit) note("stack %zu", stack_bytes = value);
  return NEXT(cuCtxSetLimit, limit, value);
}
int cuDeviceGetAttribute(int *value, int attribute, int device) {
  if (!is_hardware() || (attribute != 75 && attribute != 76))
    return NEXT(cuDeviceGetAttribute, value, attribute, device);
  *value = attribute == 75 ? 9 : 0;
  return 0;
}

// Streams, and the work that waits on them.
struct point {
  struct stream *stream;
  long count;
};
struct work {
  enum { TO_DEVICE, TO_HOST, KERNEL, PIECES, WAIT, CALL } kind;
  void *to, *from;
  size_t bytes;
  unsigned shape[7];
  struct point point;
  struct work *next;
  char data[];
};
struct stream {
  void *context;
  long queued, done;
  struct work *first, *last;
  struct stream *older;
};
static struct stream *newest;

// A snapshot of `data` goes with the work, and takes the place of `from`.
static int queue(struct stream *stream, struct work work, const void *data) {
  LOCKED;
  struct work *copy = malloc(sizeof work + (data ? work.bytes : 0));
  *copy = work;
  if (data) copy->from = memcpy(copy->data, data, work.bytes);
  *(stream->first ? &stream->last->next : &stream->first) = copy;
  stream->last = copy;
  stream->queued++;
  return 0;
}

// What launch/src/driver/pieces.ptx does, last thread first.
static void copy_pieces(const uint64_t (*list)[2], unsigned threads) {
  while (threads--) {
    uint64_t to = list[threads][0] << 8 >> 8, what = list[threads][1];
    size_t bytes = list[threads][0] >> 56 & 15;
    if (to % bytes) abort();
    if (list[threads][0] >> 63) NEXT(cuMemcpyDtoH_v2, to, what, bytes);
    else NEXT(cuMemcpyHtoD_v2, to, &what, bytes);
  }
}

static int run(struct point point) {
  LOCKED;
  struct stream *stream = point.stream;
  while (stream && stream->done < point.count) {
    struct work *work = stream->first;
    unsigned *shape = work->shape;
    void *extras[] = {(void *)1, work->from, (void *)2, &work->bytes, 0};
    if (work->kind == WAIT) run(work->point);
    NEXT(cuCtxSetCurrent, stream->context);
    if (work->kind == TO_DEVICE) NEXT(cuMemcpyHtoD_v2, work->to, work->from, work->bytes);
    if (work->kind == TO_HOST) NEXT(cuMemcpyDtoH_v2, work->to, work->from, work->bytes);
    if (work->kind == PIECES) copy_pieces(work->from, shape[0]);
    if (work->kind == CALL) ((void (*)(void *))work->to)(work->from);
    if (work->kind == KERNEL && is_hardware()) fault = setting("LAZY_HARDWARE");
    if (work->kind == KERNEL && !is_hardware() &&
        NEXT(cuLaunchKernel, work->to, shape[0], shape[1], shape[2], shape[3], shape[4], shape[5],
             (size_t)shape[6], NULL, NULL, extras))
      abort();
    NEXT(cuCtxSetCurrent, current);
    stream->first = work->next;
    stream->done++;
    free(work);
  }
  return fault;
}

static struct point end_of(struct stream *stream) {
  LOCKED;
  return (struct point){stream, stream->queued};
}

// Each query lets one piece of work happen, after it has been answered.
static int query(struct point point) {
  LOCKED;
  if (!point.stream || point.stream->done >= point.count) return fault;
  run((struct point){point.stream, point.stream->done + 1});
  return NOT_READY;
}

int cuStreamCreate(struct stream **stream, unsigned flags) {
  LOCKED;
  *stream = calloc(1, sizeof **stream);
  **stream = (struct stream){.context = current, .older = newest};
  newest = *stream;
  return 0;
}
int cuStreamDestroy_v2(struct stream *stream) { return run(end_of(stream)); }
int cuStreamQuery(struct stream *stream) { return note("query"), query(end_of(stream)); }
int cuStreamSynchronize(struct stream *stream) { return run(end_of(stream)); }
int cuCtxSynchronize(void) {
  LOCKED;
  for (struct stream *stream = newest; stream; stream = stream->older)
    if (stream->context == current) run(end_of(stream));
  return fault;
}
// The host may watch this word and make no further call, so the work cannot be put off.
int cuStreamWriteValue32_v2(struct stream *stream, unsigned *word, unsigned value, unsigned flags) {
  if (!run(end_of(stream))) __atomic_store_n(word, value, __ATOMIC_RELEASE);
  return 0;
}
int cuLaunchHostFunc(struct stream *stream, void *function, void *data) {
  return queue(stream, (struct work){CALL, function, data}, 0);
}

int cuEventCreate(struct point **event, unsigned flags) { return !(*event = calloc(1, sizeof **event)); }
int cuEventDestroy(struct point *event) { return free(event), 0; }
int cuEventRecord(struct point *event, struct stream *stream) {
  LOCKED;
  return *event = end_of(stream), 0;
}
int cuEventQuery(struct point *event) { return query(*event); }
int cuEventSynchronize(struct point *event) { return note("sleep"), run(*event); }
int cuStreamWaitEvent(struct stream *stream, struct point *event, unsigned flags) {
  LOCKED;
  return queue(stream, (struct work){WAIT, .point = *event}, 0);
}

// Memory.
static struct block {
  char *start;
  size_t bytes;
  int is_pinned;
} blocks[MOST_BLOCKS];
static int block_count;
static long used_bytes;

static struct block *block_at(const char *address) {
  LOCKED;
  for (struct block *block = blocks; block < blocks + block_count; block++)
    if ((size_t)(address - block->start) < block->bytes) return block;
  return 0;
}
static int is_pinned(const void *address) {
  LOCKED;
  return block_at(address) && block_at(address)->is_pinned;
}

int cuDeviceTotalMem_v2(size_t *bytes, int device) {
  return (long)(*bytes = setting("LAZY_MEMORY")) < 0 ? NEXT(cuDeviceTotalMem_v2, bytes, device) : 0;
}
int cuMemAlloc_v2(char **start, size_t bytes) {
  LOCKED;
  if (used_bytes + bytes > (size_t)setting("LAZY_MEMORY")) return OUT_OF_MEMORY;
  if (NEXT(cuMemAlloc_v2, start, bytes)) return OUT_OF_MEMORY;
  note("allocate %zu", bytes);
  used_bytes += bytes;
  blocks[block_count++] = (struct block){*start, bytes};
  return 0;
}
int cuMemAllocHost_v2(char **start, size_t bytes) {
  LOCKED;
  if (NEXT(cuMemAllocHost_v2, start, bytes)) return OUT_OF_MEMORY;
  blocks[block_count++] = (struct block){*start, bytes, 1};
  return 0;
}
int cuMemFree_v2(char *start) {
  LOCKED;
  cuCtxSynchronize();
  struct block *block = block_at(start);
  if (block) used_bytes -= block->bytes, *block = blocks[--block_count];
  return NEXT(cuMemFree_v2, start);
}
int cuPointerGetAttribute(unsigned *value, int attribute, void *address) {
  return is_pinned(address) ? (*value = 1, 0) : INVALID_VALUE;
}
int cuMemcpyHtoDAsync_v2(void *to, void *from, size_t bytes, struct stream *stream) {
  note("to device %zu", bytes);
  if (is_hardware()) return fault;
  return queue(stream, (struct work){TO_DEVICE, to, from, bytes}, is_pinned(from) ? 0 : from);
}
int cuMemcpyDtoHAsync_v2(void *to, void *from, size_t bytes, struct stream *stream) {
  note("to host %zu", bytes);
  if (!is_hardware()) queue(stream, (struct work){TO_HOST, to, from, bytes}, 0);
  return is_pinned(to) ? fault : run(end_of(stream));
}

// Kernels. On pretended hardware a module is its image, and all kernels but the copying one are alike.
static char copying_module;

int cuModuleLoadData(void **module, const char *ptx) { return *module = &copying_module, 0; }
int cuModuleLoadDataEx(void **module, void *image, unsigned count, void *options, void *values) {
  return is_hardware() ? (*module = image, 0) : NEXT(cuModuleLoadDataEx, module, image, count, options, values);
}
int cuModuleUnload(void *module) { return is_hardware() ? 0 : NEXT(cuModuleUnload, module); }
int cuModuleGetFunction(void **function, void *module, const char *name) {
  if (module != &copying_module && !is_hardware()) return NEXT(cuModuleGetFunction, function, module, name);
  return !(*function = strdup(name));
}
int cuModuleGetGlobal_v2(void **start, size_t *bytes, char *module, const char *name) {
  if (!is_hardware()) return NEXT(cuModuleGetGlobal_v2, start, bytes, module, name);
  Elf64_Ehdr *header = (void *)module;
  Elf64_Shdr *sections = (void *)(module + header->e_shoff);
  for (Elf64_Shdr *table = sections; table < sections + header->e_shnum; table++) {
    Elf64_Sym *symbols = (void *)(module + table->sh_offset);
    for (size_t i = 0; table->sh_type == SHT_SYMTAB && i < table->sh_size / sizeof *symbols; i++)
      if (!strcmp(name, module + sections[table->sh_link].sh_offset + symbols[i].st_name))
        return *start = module, *bytes = symbols[i].st_size, 0;
  }
  return NOT_FOUND;
}
int cuFuncGetAttribute(int *value, int attribute, void *function) {
  return is_hardware() ? (*value = attribute ? 0 : 1024, 0) : NEXT(cuFuncGetAttribute, value, attribute, function);
}
int cuFuncGetParamInfo(void *function, size_t index, size_t *offset, size_t *bytes) {
  return is_hardware() ? INVALID_VALUE : NEXT(cuFuncGetParamInfo, function, index, offset, bytes);
}
int cuLaunchKernel(void *function, unsigned x, unsigned y, unsigned z, unsigned tx, unsigned ty, unsigned tz,
                   unsigned shared, struct stream *stream, void **parameters, void **extras) {
  note("launch");
  struct work work = {KERNEL, function, 0, *(size_t *)extras[3], {x, y, z, tx, ty, tz, shared}};
  return queue(stream, work, extras[1]);
}
struct launch {
  unsigned teams[3], threads[3], shared;
  struct stream *stream;
  void *attributes;
};
// LLVM 23 launches with an attribute, and passes the parameters one by one.
static int launch_region(struct launch *launch, void *function, void **parameters) {
  size_t words[256], bytes = 0, offset, size;
  for (size_t index = 0; !cuFuncGetParamInfo(function, index, &offset, &size); index++)
    words[index] = *(size_t *)parameters[index], bytes += sizeof *words;
  void *extras[] = {(void *)1, words, (void *)2, &bytes, 0};
  unsigned *teams = launch->teams, *threads = launch->threads;
  return cuLaunchKernel(function, teams[0], teams[1], teams[2], threads[0], threads[1], threads[2], launch->shared,
                        launch->stream, NULL, extras);
}
int cuLaunchKernelEx(struct launch *launch, char *function, void **parameters, void **extras) {
  if (launch->attributes) return launch_region(launch, function, parameters);
  note("pieces %u", launch->threads[0]);
  struct work work = {PIECES, .bytes = atol(strrchr(function, '_') + 1), .shape = {launch->threads[0]}};
  return is_hardware() ? fault : queue(launch->stream, work, parameters[0]);
}
