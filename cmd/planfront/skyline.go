package main

import "github.com/spf13/cobra"

func skylineCommand() *cobra.Command { return &cobra.Command{Use: "skyline", Hidden: true} }
