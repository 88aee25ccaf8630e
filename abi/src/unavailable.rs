//! Why a function of the host's libraries is undefined in device code.

/// Each reason, with the names that it holds for. A name that ends in `*` is a prefix.
const REASONS: &[(&str, &str)] = &[
    (
        "a kernel has no files: it can only write to stdout and stderr. Do this on the host",
        "fopen fopen64 fdopen freopen fclose fread fseek ftell rewind fgetpos fsetpos feof ferror \
         clearerr fileno setbuf setvbuf tmpfile remove rename open open64 close read write lseek \
         stat fstat mkdir unlink perror",
    ),
    (
        "a kernel has no input. Read on the host, and map the data",
        "stdin fgets fgetc getc getchar getline ungetc scanf fscanf __isoc99_scanf __isoc99_fscanf \
         __isoc23_scanf __isoc23_fscanf _FortranAPause* _FortranAioBeginExternalListInput \
         _FortranAioBeginExternalFormattedInput",
    ),
    (
        "devicertl's C library has no `sscanf`. Use `strtol` or `strtod`",
        "sscanf vsscanf __isoc99_sscanf __isoc23_sscanf",
    ),
    (
        "devicertl's Fortran runtime has no `read`. Read on the host, and map the data",
        "_FortranAioInput* _FortranAioBeginInternalListInput _FortranAioBeginInternalFormattedInput \
         _FortranAioBeginInternalArrayListInput _FortranAioBeginInternalArrayFormattedInput",
    ),
    (
        "devicertl's Fortran runtime has no namelist output, and of the specifiers of `write` only \
         ADVANCE=, IOSTAT=, IOMSG= and ERR=",
        "_FortranAioOutputNamelist _FortranAioSetDecimal _FortranAioSetDelim _FortranAioSetRound \
         _FortranAioSetSign",
    ),
    (
        "devicertl's Fortran runtime takes integers of kinds 1 to 8, and reals of kinds 4 and 8",
        "_FortranAioOutputInteger128",
    ),
    (
        "a kernel has no files: it can only `print`, and `write` to a standard unit or a character \
         variable. Do this on the host",
        "_FortranAio*",
    ),
    (
        "a kernel has no operating system: no environment, command line, processes, threads, \
         signals or calendar. Do this on the host",
        "getenv setenv putenv system fork execl execv execvp getpid kill raise signal sigaction sleep usleep \
         nanosleep time clock_gettime gettimeofday localtime gmtime mktime strftime pthread_* \
         _ZNSt6thread* _ZNSt6chrono* _ZNSt13random_device* _FortranAArgumentCount \
         _FortranAGetCommand* _FortranAGetEnvVariable _FortranAGetCwd _FortranAExecuteCommandLine \
         _FortranADateAndTime",
    ),
    (
        "a GPU cannot unwind its stack, so a kernel has no exceptions and no `longjmp`",
        "__cxa_throw __cxa_rethrow __cxa_allocate_exception __cxa_free_exception __cxa_begin_catch \
         __cxa_end_catch __gxx_personality_v0 _Unwind_* setjmp _setjmp __sigsetjmp longjmp \
         __longjmp_chk",
    ),
    (
        "clang emits no type information for a device, so `dynamic_cast` and `typeid` cannot work",
        "__dynamic_cast _ZTI* _ZTVN10__cxxabiv1*",
    ),
    (
        "C++ streams are compiled into the host's libstdc++, which has no GPU code. Use `printf`",
        "_ZSt4cout _ZSt4cerr _ZSt4clog _ZSt3cin _ZNSo* _ZNSi* _ZStls* _ZSt4endl* \
         _ZSt16__ostream_insert* _ZNSt8ios_base* _ZNSt9basic_ios* _ZNKSt5ctype* _ZNSt6locale*",
    ),
    (
        "this part of the C++ library is compiled into the host's libstdc++, which has no GPU code. \
         A kernel can use what the headers define",
        "_ZSt* _ZNSt* _ZNKSt*",
    ),
    (
        "the device's C library cannot resize or align a block. Use `omp_realloc` or `omp_aligned_alloc`",
        "realloc aligned_alloc posix_memalign memalign",
    ),
    (
        "a GPU has no floating-point flags, traps or rounding mode to read or set",
        "feclearexcept feraiseexcept fetestexcept fegetround fesetround fegetenv fesetenv \
         fegetmode fesetmode feholdexcept feupdateenv feenableexcept fedisableexcept fegetexcept \
         _FortranAfe* _FortranASupportHalting _FortranAGetUnderflowMode _FortranASetUnderflowMode \
         _FortranAGetModesTypeSize _FortranAGetStatusTypeSize",
    ),
    (
        "MPI runs on the host. Call it outside the target region",
        "MPI_* mpi_*",
    ),
    (
        "devicertl's Fortran runtime lacks this routine. It takes integers of kinds 1 to 8, and \
         reals and complex numbers of kinds 4 and 8",
        "_FortranA*",
    ),
];

/// Why the device libraries do not define `symbol`, if it is a known part of a host library.
pub fn reason(symbol: &str) -> Option<&'static str> {
    let matches = |name: &str| match name.strip_suffix('*') {
        Some(prefix) => symbol.starts_with(prefix),
        None => symbol == name,
    };
    let mut reasons = REASONS.iter();
    let (reason, _) = reasons.find(|(_, names)| names.split_whitespace().any(matches))?;
    Some(reason)
}

#[cfg(test)]
mod tests {
    use super::reason;

    #[test]
    fn the_narrowest_reason_is_given() {
        let has = |symbol, words| reason(symbol).is_some_and(|text| text.contains(words));
        assert!(has("fopen64", "no files"));
        assert!(has("_FortranAioBeginOpenUnit", "no files"));
        assert!(has("_FortranAioInputReal64", "no `read`"));
        assert!(has("_ZSt4cout", "streams"));
        assert_eq!(reason("open_boundary"), None);
    }
}
