# SPDX-License-Identifier: GPL-2.0-or-later
SOURCES += bench/elf/code-size.c
LIBRARIES += libelf
PACKAGES += libelf-dev
