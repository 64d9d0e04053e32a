package accounts

import (
	"context"
	"net/http"

	"github.com/a-h/templ"

	"schedlab/fault"
	"schedlab/handlers/route"
	"schedlab/store"
	"schedlab/web"
)

// peopleRoutes adds what only administrators do. They manage accounts, and see
// no more of others' work than anyone else does.
func (s *Service) peopleRoutes(rt *route.Router) {
	rt.Page("/people", func(r *http.Request, v store.Viewer) (templ.Component, error) {
		members, err := asAdmin(s.listPeople)(r.Context(), v, nil)
		if err != nil {
			return nil, err
		}
		return web.People(*members), nil
	})
	route.Endpoint(rt, "GET /api/people", "List the accounts", asAdmin(s.listPeople))
	route.Endpoint(rt, "POST /api/people", "Make an account, and the link that invites its owner", asAdmin(s.invite))
	route.Endpoint(rt, "POST /api/people/{user}/invitation", "Replace an invitation that has not been taken up", asAdmin(s.inviteAgain))
	route.Endpoint(rt, "PATCH /api/people/{user}", "Change an account's role or quotas, or disable it", asAdmin(s.alterPerson))
}

func asAdmin[In, Out any](handle route.Handler[In, Out]) route.Handler[In, Out] {
	return func(ctx context.Context, v store.Viewer, in *In) (*Out, error) {
		if !v.Admin {
			return nil, fault.New(fault.Forbidden, "only an administrator can do this")
		}
		return handle(ctx, v, in)
	}
}

func (s *Service) listPeople(ctx context.Context, _ store.Viewer, _ *struct{}) (*[]store.Member, error) {
	members, err := s.Store.Members(ctx)
	return &members, err
}

type invitation struct {
	User *store.User `json:"user"`
	Path string      `json:"path" doc:"Of the link that signs them in, for a week or until they set a password."`
}

func (s *Service) invite(ctx context.Context, _ store.Viewer, in *struct{ Body Naming }) (*invitation, error) {
	user, err := s.Store.CreateUser(ctx, in.Body.Name)
	if err != nil {
		return nil, err
	}
	if err := s.Welcome(ctx, user); err != nil {
		return nil, err
	}
	return s.invitationFor(ctx, user)
}

// UserRef is the part of a request that names a user in its path.
type UserRef struct {
	User int64 `path:"user"`
}

func (s *Service) inviteAgain(ctx context.Context, _ store.Viewer, in *UserRef) (*invitation, error) {
	user, err := s.Store.User(ctx, in.User)
	if err != nil {
		return nil, err
	}
	if user.Claimed() {
		return nil, fault.New(fault.Conflict, "%s has taken up the account; a forgotten password is reset with `schedlab reset-password`", user.Name)
	}
	return s.invitationFor(ctx, user)
}

func (s *Service) invitationFor(ctx context.Context, user *store.User) (*invitation, error) {
	path, err := SignInPath(ctx, s.Store, user)
	return &invitation{user, path + "?next=/account"}, err
}

type alterPersonRequest struct {
	UserRef
	Body store.UserChange
}

func (s *Service) alterPerson(ctx context.Context, v store.Viewer, in *alterPersonRequest) (*store.User, error) {
	if in.User == v.ID && (in.Body.Admin != nil || in.Body.Disabled != nil) {
		return nil, fault.New(fault.Input, "another administrator must change your own role, so that there always is one")
	}
	return s.Store.AlterUser(ctx, in.User, in.Body)
}
