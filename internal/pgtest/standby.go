package pgtest

import "fmt"

// StartStandby starts a hot standby with the server's options, which streams the server's changes.
func (s *Server) StartStandby() (*Server, error) {
	standby, err := start(s.options, "pg_basebackup", "-d", s.URL("postgres"), "--write-recovery-conf", "--checkpoint=fast")
	if err != nil {
		return nil, err
	}
	standby.primary = s
	return standby, nil
}

// CatchUp waits until a standby shows all that its primary has committed.
func (s *Server) CatchUp() error {
	position, err := s.primary.flush()
	if err != nil {
		return err
	}
	return s.await("the standby did not catch up", func() bool {
		replayed, err := ask[bool](s, fmt.Sprintf("select pg_last_wal_replay_lsn() >= '%s'", position))
		return err == nil && replayed
	})
}
