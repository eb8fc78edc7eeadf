package main

import "github.com/spf13/cobra"

func (a *app) serviceCommands(*cobra.Command) []*cobra.Command { return nil }
