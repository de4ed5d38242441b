package main

import "github.com/spf13/cobra"

func allocateCommand() *cobra.Command { return &cobra.Command{Use: "allocate", Hidden: true} }
