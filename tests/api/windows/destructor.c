/* A DLL of the application's, with a static destructor. */
static void (*pending)(void);

__declspec(dllexport) void call_at_exit(void (*function)(void))
{
    pending = function;
}

__attribute__((destructor)) static void call_pending(void)
{
    pending();
}
