package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"cairn/judge/internal/cluster"
	"cairn/judge/internal/config"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/workspace"
	"cairn/runner/sandbox"
)

const credentialsHelp = `Whoever can use the server can read the tests, so start it with credentials:

  echo 'authorization { user: judge, password: "SECRET" }' > nats.conf
  nats-server -js -c nats.conf

The judge reads them from NATS_USER and NATS_PASSWORD, or a token from NATS_TOKEN.`

// serverOptions are the flags that say how to reach a NATS server. Those for files
// and their variables have the names that NATS's own command gives them.
type serverOptions struct{ cluster.Server }

type fileOption struct {
	value                 *string
	flag, variable, usage string
}

func (o *serverOptions) files() []fileOption {
	return []fileOption{
		{&o.Credentials, "creds", "NATS_CREDS", "NATS credentials `FILE`"},
		{&o.NKey, "nkey", "NATS_NKEY", "`FILE` with the seed of a NATS user's NKey"},
		{&o.CA, "tlsca", "NATS_CA", "`FILE` with the authority that signed the NATS server's certificate"},
		{&o.Cert, "tlscert", "NATS_CERT", "`FILE` with a client certificate for the NATS server"},
		{&o.Key, "tlskey", "NATS_KEY", "`FILE` with that certificate's key"},
	}
}

func (o *serverOptions) register(command *cobra.Command, usage string) {
	command.Flags().StringVar(&o.URL, "nats", "", usage)
	command.Flags().BoolVar(&o.AllowOpen, "allow-open-server", false,
		"use a NATS server beyond loopback although it asks for no credentials")
	for _, file := range o.files() {
		command.Flags().StringVar(file.value, file.flag, "", file.usage+" (or $"+file.variable+")")
	}
}

// withEnvironment fills in what the flags leave out. The address is never taken
// from there, so that no variable can send a batch off the machine.
func (o serverOptions) withEnvironment() cluster.Server {
	for _, file := range o.files() {
		*file.value = cmp.Or(*file.value, os.Getenv(file.variable))
	}
	o.User, o.Password, o.Token = os.Getenv("NATS_USER"), os.Getenv("NATS_PASSWORD"), os.Getenv("NATS_TOKEN")
	return o.Server
}

// clusterOptions are the flags with which grade has workers do the judging.
type clusterOptions struct {
	server serverOptions
	wait   config.Duration
	used   bool // --nats is given
}

func (o *clusterOptions) register(command *cobra.Command) {
	o.wait = config.Duration(30 * time.Second)
	o.server.register(command, "have the workers of the NATS server at `URL` judge the submissions")
	command.Flags().Var(&o.wait, "wait",
		"with --nats, how long to wait for a worker that can take a job, or for the server to come back")
}

func (o *clusterOptions) check(command *cobra.Command) error {
	o.used = command.Flags().Changed("nats")
	for _, option := range append(o.server.files(), fileOption{flag: "wait"}, fileOption{flag: "allow-open-server"}) {
		if !o.used && command.Flags().Changed(option.flag) {
			return fmt.Errorf("--%s has no effect without --nats URL: add that, or leave it out", option.flag)
		}
	}
	return nil
}

// open begins a batch on the server, whose workers must have the isolation.
func (o *clusterOptions) open(
	ctx context.Context, w *workspace.Workspace, grader *grade.Grader, isolation sandbox.Isolation,
) (*cluster.Batch, error) {
	return cluster.Open(ctx, cluster.BatchOptions{
		Server: o.server.withEnvironment(), Wait: time.Duration(o.wait), Isolation: isolation, Judge: version(),
		Workspace: w.Dir, Cache: grader.Builder.Cache, Slots: grader.Builder.Pool.Slots(),
		Waiting: func(what string) func() {
			if grader.Bar == nil {
				fmt.Fprintln(os.Stderr, "judge:", what)
			}
			return grader.Bar.Doing(what)
		},
	})
}
