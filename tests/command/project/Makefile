# A project that knows nothing of devicertl.
CFLAGS += -O2 -Wall -Werror -fPIC -MMD

app: main.o libstatic.a libshared.so
	$(CC) $(LDFLAGS) main.o -L. -lstatic -lshared -Wl,-rpath,'$$ORIGIN' -o $@

libstatic.a: static.o
	$(AR) rcs $@ $^

libshared.so: shared.o
	$(CC) $(LDFLAGS) -shared $^ -o $@
