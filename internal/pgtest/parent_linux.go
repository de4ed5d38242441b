package pgtest

import "syscall"

// stopWithParent keeps a test that panics or times out from leaving its server running.
func stopWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = immediateShutdown }
