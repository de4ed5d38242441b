package main

import "github.com/spf13/cobra"

func pathCommand() *cobra.Command { return &cobra.Command{Use: "path", Hidden: true} }
