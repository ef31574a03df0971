# SPDX-License-Identifier: GPL-2.0-or-later
SOURCES += $(wildcard bench/explain/*.c)
LIBRARIES += capstone libelf
PACKAGES += libcapstone-dev libelf-dev libpfm4-dev linux-perf valgrind
# libpfm4 has no pkg-config file.
RUNNER_LIBS += -lpfm
