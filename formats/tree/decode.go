package tree

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"schedlab/fault"
)

// Decode fills what a pointer points to. Called from a hook, it applies the unit
// and the rules of the field that is being decoded to any number or list of numbers.
func (d *Decoder) Decode(n Node, pointer any) { d.value(n, reflect.ValueOf(pointer).Elem()) }

// Struct fills the struct that a pointer points to from its tags, passing by any
// hook of its own. The other keys are allowed, and left to the caller.
func (d *Decoder) Struct(n Node, pointer any, otherKeys ...string) {
	d.object(n, reflect.ValueOf(pointer).Elem(), otherKeys)
}

func (d *Decoder) value(n Node, v reflect.Value) {
	t := v.Type()
	switch {
	case n.Kind == Null:
	case n.lazy != nil && n.lazy.value.Type() == t:
		v.Set(n.lazy.value)
	case t.PkgPath() == "" && t.Kind() != reflect.Map || !d.hooked(n, v):
		d.byKind(n, v)
	}
}

// hooked decodes a value whose type has a way of its own, and reports whether it has.
func (d *Decoder) hooked(n Node, v reflect.Value) bool {
	if hook := d.hooks[v.Type()]; hook != nil {
		hook(n, v)
		return true
	}
	switch target := v.Addr().Interface().(type) {
	case *Node:
		*target = n
	case Decodable:
		target.DecodeNode(d, n)
	default:
		return false
	}
	return true
}

func (d *Decoder) byKind(n Node, v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		d.value(n, v.Elem())
	case reflect.Struct:
		d.object(n, v, nil)
	case reflect.Slice:
		d.list(n, v)
	case reflect.Array:
		list := reflect.New(reflect.SliceOf(v.Type().Elem())).Elem()
		if d.byKind(n, list); list.Len() != v.Len() {
			d.Fail(n, "expected a list of %d values, not %d", v.Len(), list.Len())
		}
		reflect.Copy(v, list)
	case reflect.Map:
		v.SetZero()
		d.Members(n, func(member Node) { d.mapEntry(member, v) })
	default:
		d.scalar(n, v)
	}
}

func (d *Decoder) list(n Node, v reflect.Value) {
	if d.field != nil && d.field.Type == reflect.TypeFor[[]string]() && strings.Contains(n.Text, ",") {
		d.Fail(n, "%.40q is ambiguous: write a list in brackets, as [a, b]", n.Text)
		return
	}
	v.SetZero()
	d.Items(n, func(item Node) {
		if v.Len() < v.Cap() || d.grow(n, v) {
			v.SetLen(v.Len() + 1)
			d.value(item, v.Index(v.Len()-1))
		}
	})
}

// grow makes room for more of a list's items, and reports whether there is memory
// for them. A long list is counted, so that it is refused or allocated at once.
func (d *Decoder) grow(list Node, v reflect.Value) bool {
	const long = 64
	more := max(v.Len(), 1)
	if v.Len() >= long {
		more = list.Len() - v.Len()
	}
	if !d.Spend(list, more*int(v.Type().Elem().Size())) {
		return false
	}
	v.Grow(more)
	return true
}

func (d *Decoder) mapEntry(member Node, v reflect.Value) {
	if member.Kind == Null || !d.Spend(member, int(v.Type().Elem().Size())) {
		return
	}
	if v.IsNil() {
		v.Set(reflect.MakeMap(v.Type()))
	}
	entry := reflect.New(v.Type().Elem()).Elem()
	d.value(member, entry)
	v.SetMapIndex(reflect.ValueOf(strings.Clone(member.Key)).Convert(v.Type().Key()), entry)
}

func (d *Decoder) scalar(n Node, v reflect.Value) {
	if d.field == nil {
		d.field = &Field{Signed: true}
	}
	if !n.IsScalar() {
		d.Fail(n, "expected a single value, not %v", n.Kind)
	} else if err := d.field.SetText(v, n.Text); err != nil {
		d.Fail(n, "%v", err)
	}
}

// fewKeys is as many as a message lists.
const fewKeys = 4

func (d *Decoder) object(n Node, v reflect.Value, otherKeys []string) {
	fields, outer, before := Fields(v.Type()), d.field, len(d.problems)
	if n = expand(n, fields); n.Kind == List && len(fields) <= fewKeys {
		d.Fail(n, "expected the keys %s with their values, not a list", strings.Join(Keys(fields), ", "))
		return
	}
	if n.Kind == List || n.IsScalar() {
		d.Fail(n, "expected keys with values, such as %s, not %s", strings.Join(Keys(fields[:min(len(fields), fewKeys)]), ", "), n.described())
		return
	}
	var marks [64]struct{ seen, given bool } // enough for any struct, and needs no allocation
	state := slices.Grow(marks[:0], len(fields))[:len(fields)]
	d.members(n, func(member Node) {
		i := indexOf(fields, member.Key)
		switch {
		case i < 0 && slices.Contains(otherKeys, member.Key):
		case i < 0 && d.Lenient && !slices.ContainsFunc(fields, func(f Field) bool { return strings.EqualFold(f.Key, member.Key) }):
		case i < 0:
			d.Fail(member, "%s", unknownKey(v.Type(), member.Key, otherKeys))
		case state[i].seen:
			d.Fail(member, "the key %q is repeated", member.Key)
		case member.Kind == Null:
			state[i].seen = true
		default:
			state[i].seen, state[i].given = true, true
			d.field = fields[i].inside(outer)
			d.value(member, d.field.Give(v))
		}
	})
	d.field = outer
	for i := range fields {
		if key := fields[i].Key; fields[i].Required && !state[i].given && n.Kind == Object {
			d.Under(key, func() { d.Fail(n, "%s is required", key) })
		}
	}
	if len(d.problems) > before {
		d.nameCulprit(n, nounOf(v.Type()), before)
	}
}

// unknownKey words the message for a key that a struct does not have.
func unknownKey(t reflect.Type, key string, otherKeys []string) string {
	if right := meant(key, Fields(t)); right != "" {
		return fault.Unknown("key", key, []string{right})
	}
	known := append(Keys(Fields(t)), otherKeys...)
	home := homeOf(t, key)
	if home == "" {
		return fault.Unknown("key", key, known)
	}
	if nearest, edits := fault.Nearest(key, known); edits <= 1 {
		return fmt.Sprintf("unknown key %q; the nearest is %q, or it belongs under %q", key, nearest, home)
	}
	return fmt.Sprintf("unknown key %q: it belongs under %q", key, home)
}

// homeOf returns the key under which another belongs, if that is one level below a struct.
func homeOf(t reflect.Type, key string) string {
	if t.NumField() > 0 && t.Field(0).Anonymous && t.Field(0).Type.Kind() == reflect.Struct {
		t = t.Field(0).Type // what a file's struct embeds has the real types, where the file's own has Nodes
	}
	for _, f := range Fields(t) {
		inner := f.Type
		for inner.Kind() == reflect.Slice || inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		if inner.Kind() == reflect.Struct && indexOf(Fields(inner), key) >= 0 {
			return f.Key
		}
	}
	return ""
}

func indexOf(fields []Field, key string) int {
	for i := range fields {
		if fields[i].Key == key {
			return i
		}
	}
	return -1
}

// nounOf returns the last word of a type's name, such as "job" for batsimJob.
func nounOf(t reflect.Type) string {
	return strings.ToLower(t.Name()[max(0, strings.LastIndexFunc(t.Name(), unicode.IsUpper)):])
}

// nameCulprit puts the name of a list's item before the problems found in it.
func (d *Decoder) nameCulprit(n Node, noun string, first int) {
	name := n.name()
	if name == "" || len(d.path) == 0 || d.path[len(d.path)-1].key != "" {
		return
	}
	for i := max(first, d.named); i < len(d.problems); i++ {
		d.problems[i].Message = fmt.Sprintf("%s %.80q: %s", noun, name, d.problems[i].Message)
	}
	d.named = len(d.problems)
}
