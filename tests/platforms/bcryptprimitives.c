// Rust's standard library takes random bytes from this DLL, which Wine 8 lacks.

#include <windows.h>

// After windows.h, which it depends on.
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) {
    return RtlGenRandom(bytes, (ULONG)count);
}
