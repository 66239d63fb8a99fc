/* An OpenCL library that saves the source and options of each build in the folder OCL_RECORD_DIR.
 * It is linked against the real loader, in which dlsym finds all the other functions. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CL_PROGRAM_SOURCE = 0x1164 };
int clGetProgramInfo(void *program, unsigned query, size_t size, void *value, size_t *size_ret);

int clBuildProgram(void *program, unsigned count, void *devices, const char *options, void *notify,
                   void *data) {
  size_t size;
  char *path, *source;
  FILE *file;
  if (clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size) || !(source = malloc(size)) ||
      clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source, NULL) ||
      asprintf(&path, "%s/XXXXXX.cl", getenv("OCL_RECORD_DIR")) < 0 ||
      !(file = fdopen(mkstemps(path, 3), "w")))
    abort();
  /* The first line is a comment with the options. */
  fprintf(file, "// %s\n%s", options ? options : "", source);
  fclose(file);
  free(path);
  free(source);

  __typeof__(clBuildProgram) *build = dlsym(RTLD_NEXT, "clBuildProgram");
  return build(program, count, devices, options, notify, data);
}

#ifdef WITHOUT_LONGS
/* The device denies that it has 64-bit integers, as some phones' do. */
int clGetDeviceInfo(void *device, unsigned query, size_t size, void *value, size_t *size_ret) {
  __typeof__(clGetDeviceInfo) *ask = dlsym(RTLD_NEXT, "clGetDeviceInfo");
  int status = ask(device, query, size, value, size_ret);
  char *name;
  while (!status && value && (name = memmem(value, size, "_int64", 6)))
    name[1] = 'X';
  return status;
}
#endif
