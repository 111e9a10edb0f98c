# Builds the libraries for one CROSS target, or for the workbench, from Debian's source packages.
#
# Their configure scripts take longer than compiling does, and would give the same answers each
# time. So the answers are here, with the files that hilo needs.

SOURCE_PACKAGES := zlib libpng1.6 jansson libyaml pcre2 readline libzip
# The archive of sources that `make dist` writes has them in third-party/, and so fetches nothing.
THIRD_PARTY ?= $(firstword $(wildcard third-party) build/third-party)
UNPACKED := $(THIRD_PARTY)/sources
HEADERS := $(THIRD_PARTY)/include

$(THIRD_PARTY)/downloaded: | $(SETUP)
	@echo "  FETCH $(SOURCE_PACKAGES)"
	@rm -rf $(THIRD_PARTY)/downloads
	@sh $(PACKAGING)/fetch-sources.sh $(THIRD_PARTY)/downloads $(SOURCE_PACKAGES)
	@touch $@

$(THIRD_PARTY)/unpacked: $(THIRD_PARTY)/downloaded
	@rm -rf $(UNPACKED) $(HEADERS)
	@mkdir -p $(UNPACKED) $(HEADERS)/readline
	@for package in $(SOURCE_PACKAGES); do \
	    dpkg-source -q --no-copy -x $(THIRD_PARTY)/downloads/$${package}_*.dsc $(UNPACKED)/$$package \
	        > $@.log 2>&1 || { cat $@.log; exit 1; }; \
	done
	@cd $(UNPACKED)/pcre2/src && cp config.h.generic config.h && cp pcre2.h.generic pcre2.h && \
	    cp pcre2_chartables.c.dist pcre2_chartables.c
	@cd $(UNPACKED)/libpng1.6 && cp scripts/pnglibconf.h.prebuilt pnglibconf.h
	@cd $(UNPACKED)/jansson/src && touch jansson_private_config.h && \
	    sed 's/@json_inline@/inline/; s/@json_have_[a-z_]*@/1/' jansson_config.h.in > jansson_config.h
	@sh $(PACKAGING)/libraries/configure-libzip.sh $(UNPACKED)/libzip
	@cd $(UNPACKED) && cp zlib/zlib.h zlib/zconf.h libpng1.6/png.h libpng1.6/png*conf.h \
	    jansson/src/jansson.h jansson/src/jansson_config.h libyaml/include/yaml.h pcre2/src/pcre2.h \
	    libzip/lib/zip.h libzip/lib/zipconf.h $(abspath $(HEADERS))
	@cp $(UNPACKED)/readline/*.h $(HEADERS)/readline
	@touch $@

zlib_FILES := adler32 compress crc32 deflate inffast inflate inftrees trees uncompr zutil
# Both libraries would otherwise take macOS for the Mac OS of 1995.
zlib_FLAGS := -Dfdopen=fdopen

libpng1.6_FILES := png pngerror pngget pngmem pngread pngrio pngrtran pngrutil pngset pngtrans \
                   pngwio pngwrite pngwtran pngwutil
libpng1.6_FLAGS := -DPNG_ARM_NEON_OPT=0 -include math.h

jansson_FILES := $(addprefix src/,dump error hashtable hashtable_seed load memory pack_unpack \
                   strbuffer strconv utf value)
jansson_FLAGS := $(patsubst %,-DHAVE_%=1,STDINT_H UNISTD_H SYS_TIME_H SCHED_H GETTIMEOFDAY GETPID \
                   ATOMIC_BUILTINS)

libyaml_FILES := $(addprefix src/,api emitter parser reader scanner writer)
libyaml_FLAGS := -DYAML_VERSION_MAJOR=0 -DYAML_VERSION_MINOR=2 -DYAML_VERSION_PATCH=5 \
                 -DYAML_VERSION_STRING='"0.2.5"'

pcre2_FILES = $(addprefix src/pcre2_,auto_possess chartables compile context dfa_match error \
                extuni find_bracket match match_data newline ord2utf pattern_info script_run \
                string_utils study tables ucd valid_utf xclass)
pcre2_FLAGS := -DHAVE_CONFIG_H -DHAVE_MEMMOVE -DPCRE2_CODE_UNIT_WIDTH=8 -DSUPPORT_UNICODE
# PCRE2 split its compiler in version 10.45.
pcre2_FILES += $(patsubst $(UNPACKED)/pcre2/%.c,%,$(wildcard \
                 $(UNPACKED)/pcre2/src/pcre2_chkdint.c $(UNPACKED)/pcre2/src/pcre2_compile_*.c))

# All of it but other ciphers and kinds of compression, and what is for other systems.
libzip_OMITTED = bzip2 xz zstd crypto aes uwp \
                 $(if $(filter windows,$(PLATFORM)),unix stdio_named mkstempm,win32)
libzip_FILES = $(foreach file,$(notdir $(basename $(wildcard $(UNPACKED)/libzip/lib/zip_*.c))), \
                 $(if $(strip $(foreach word,$(libzip_OMITTED),$(findstring $(word),$(file)))),,lib/$(file)))
libzip_FLAGS := -D_FILE_OFFSET_BITS=64

readline_FILES := bind callback colors compat complete display funmap histexpand histfile history \
                  histsearch input isearch keymaps kill macro mbutil misc nls parens parse-colors \
                  readline rltty search shell signals terminal text tilde undo util vi_mode xfree \
                  xmalloc
# Without HAVE_GETPWNAM and its kin, which would make a static glibc load shared libraries.
readline_FLAGS := -D_GNU_SOURCE -DRL_LIBRARY_VERSION='"8"' -DGWINSZ_IN_SYS_IOCTL \
                  -DFIONREAD_IN_SYS_IOCTL -DPROTOTYPES \
                  $(patsubst %,-DHAVE_%=1,DIRENT_H FCNTL_H LANGINFO_H LIMITS_H LOCALE_H PWD_H \
                    STDARG_H STDBOOL_H STDLIB_H STRING_H STRINGS_H SYS_FILE_H SYS_IOCTL_H \
                    SYS_SELECT_H SYS_TIME_H TERMIOS_H UNISTD_H WCHAR_H WCTYPE_H CHOWN FCNTL FNMATCH \
                    GETTIMEOFDAY ISASCII ISWCTYPE ISWLOWER ISWUPPER ISXDIGIT KILL LSTAT MBRLEN \
                    MBRTOWC MBSRTOWCS MEMMOVE PSELECT PUTENV READLINK SELECT SETENV SETITIMER \
                    SETLOCALE STRCASECMP STRCOLL STRPBRK SYSCONF TCGETATTR TOWLOWER TOWUPPER \
                    VSNPRINTF WCRTOMB WCSCOLL WCTYPE WCWIDTH MBSTATE_T WCHAR_T WCTYPE_T WINT_T \
                    LANGINFO_CODESET GETPW_DECLS STRUCT_DIRENT_D_INO TIMEVAL POSIX_SIGNALS \
                    POSIX_SIGSETJMP)

ifdef CROSS
# This file is empty. Including it makes make unpack the sources first, and then start again.
-include $(THIRD_PARTY)/unpacked

LIBRARY_CFLAGS ?= -O2
BUILT := $(THIRD_PARTY)/$(CROSS)$(LIBRARY_CFLAGS)
CROSS_LIBRARIES := $(BUILT)/libraries.a
# These stand in for what pkg-config would say.
LIBRARY_HEADERS := -isystem $(HEADERS) $(CROSS_FLAGS)
LIBRARIES := $(CROSS_LINK)
LIBRARIES_FOUND :=

USED_PACKAGES := $(filter-out $(if $(filter windows,$(PLATFORM)),readline),$(SOURCE_PACKAGES))
COMPILE_LIBRARY = $(CC) -w $(LIBRARY_HEADERS) $(LIBRARY_CFLAGS) -c -o $@

$(CROSS_LIBRARIES): $(if $(filter readline,$(USED_PACKAGES)),$(BUILT)/termcap.o) \
                    $(foreach package,$(USED_PACKAGES),$($(package)_FILES:%=$(BUILT)/$(package)/%.o))
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILT)/termcap.o: $(PACKAGING)/libraries/termcap.c
	@mkdir -p $(@D)
	@$(COMPILE_LIBRARY) $<

$(BUILT)/%.o: $(THIRD_PARTY)/unpacked
	@mkdir -p $(@D)
	@echo "  CC $*.c for $(CROSS)"
	@$(COMPILE_LIBRARY) $($(firstword $(subst /, ,$*))_FLAGS) $(UNPACKED)/$*.c
endif
