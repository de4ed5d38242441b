package pgtest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

const patience = time.Minute

// daemon is a program that runs in the background, in a temporary folder that only its owner may enter.
type daemon struct {
	home    string
	process *os.Process
	exited  chan struct{}
}

// Log returns what the program has logged.
func (d *daemon) Log() (string, error) {
	log, err := os.ReadFile(d.path("log"))
	return string(log), err
}

func (d *daemon) path(name string) string { return filepath.Join(d.home, name) }

// write creates a file that is private to the program.
func (d *daemon) write(name string, content []byte) error {
	if err := os.WriteFile(d.path(name), content, 0o600); err != nil {
		return err
	}
	return handOver(d.path(name))
}

func (d *daemon) command(program string, args ...string) (*exec.Cmd, error) {
	cmd := exec.Command(program, args...)
	// postgres_fdw looks for certificates in the home folder, and fails if it may not enter it.
	cmd.Dir, cmd.Env = d.home, append(os.Environ(), "HOME="+d.home)
	return cmd, confine(cmd)
}

func (d *daemon) launch(program string, args ...string) error {
	cmd, err := d.command(program, args...)
	if err != nil {
		return err
	}
	log, err := os.OpenFile(d.path("log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return errors.Join(err, log.Close())
	}
	exited := make(chan struct{})
	d.process, d.exited = cmd.Process, exited
	go func() {
		// An immediate shutdown is a failure to Wait; await reports any other from the log.
		_ = cmd.Wait()
		close(exited)
	}()
	return log.Close()
}

// await polls until done, and fails with the log if the program exits or takes too long.
func (d *daemon) await(failure string, done func() bool) error {
	deadline := time.After(patience)
	for !done() {
		select {
		case <-time.After(10 * time.Millisecond):
			continue
		case <-d.exited:
		case <-deadline:
		}
		log, err := d.Log()
		return errors.Join(fmt.Errorf("%s:\n%s", failure, log), err)
	}
	return nil
}

func (d *daemon) end(signal os.Signal) {
	if d.process != nil {
		// Signalling fails only when the program has already exited.
		_ = d.process.Signal(signal)
		<-d.exited
	}
}

func (d *daemon) remove(signal os.Signal) {
	d.end(signal)
	_ = os.RemoveAll(d.home)
}
