/* All that icd/ knows of the sanitizer. */
#ifndef WEFT_RUNTIME_SANITIZE_INSTALL_H
#define WEFT_RUNTIME_SANITIZE_INSTALL_H

/* Sets weft_hooks if the process runs under `weft check`. Once, before there is a device. */
void weft_sanitizer_install(void);

#endif
