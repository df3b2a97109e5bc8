# Builds the example's library. Run it as: ciphermote toolchain exec -- make

ifndef CIPHERMOTE_SRC
CIPHERMOTE_SRC := $(dir $(shell ciphermote toolchain build))
endif
MODE = release
include $(shell opp_configfilepath)

libownstack$(D)$(SHARED_LIB_SUFFIX): $(patsubst %.cc,%$(D).o,$(wildcard *.cc))
	$(SHLIB_LD) -o $@ $^ $(LDFLAGS) $(KERNEL_LIBS) -L$(INET_ROOT)/src -lINET$(D) -L$(CIPHERMOTE_SRC) -lciphermote$(D) \
	    -Wl,-rpath,$(abspath $(INET_ROOT)/src) -Wl,-rpath,$(abspath $(CIPHERMOTE_SRC))

%$(D).o: %.cc $(CIPHERMOTE_SRC)/libciphermote$(D)$(SHARED_LIB_SUFFIX)
	$(CXX) $(CXXFLAGS) $(filter-out -MMD -MP -MF %.d,$(CFLAGS)) -DINET_IMPORT -DCIPHERMOTE_IMPORT \
	    -I$(OMNETPP_INCL_DIR) -I$(INET_ROOT)/src -I$(CIPHERMOTE_SRC) -c $< -o $@
