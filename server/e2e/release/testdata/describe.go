package main

import (
	"fmt"
	"os"

	"github.com/alecthomas/kong"
)

// Added to the command's package, this makes it print a line for each thing that a
// script may rely on. The help would not do, since it leaves out some defaults and choices.
func init() {
	describeCommand("pitboard", newParser().Model.Node)
	os.Exit(0)
}

func describeCommand(command string, node *kong.Node) {
	fmt.Printf("%s: exists\n", command)
	for _, group := range node.AllFlags(false) {
		for _, flag := range group {
			describeValue(command, "--"+flag.Name, flag.Value)
			fmt.Printf("%s: --%s takes a value: %t\n", command, flag.Name, !flag.IsBool())
			if flag.Short != 0 {
				fmt.Printf("%s: --%s is also -%c\n", command, flag.Name, flag.Short)
			}
			for _, variable := range flag.Envs {
				fmt.Printf("%s: --%s reads $%s\n", command, flag.Name, variable)
			}
		}
	}
	for i, argument := range node.Positional {
		describeValue(command, fmt.Sprint("argument ", i+1), argument)
	}
	for _, child := range node.Children {
		describeCommand(command+" "+child.Name, child)
	}
}

func describeValue(command, name string, value *kong.Value) {
	fmt.Printf("%s: %s has the default %q\n", command, name, value.Default)
	if value.Required {
		fmt.Printf("%s: %s is required\n", command, name)
	}
	if value.IsSlice() {
		fmt.Printf("%s: %s takes a list\n", command, name)
	}
	if value.Enum != "" {
		for _, choice := range value.EnumSlice() {
			fmt.Printf("%s: %s accepts %q\n", command, name, choice)
		}
	}
}
