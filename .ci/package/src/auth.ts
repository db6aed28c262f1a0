// A team's own guards, written for routes. They know nothing of MCP.
import { type CanActivate, type ExecutionContext, Injectable, UnauthorizedException } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { JwtService } from '@nestjs/jwt';

export interface User {
  sub: string;
  role: string;
}

export const Roles = Reflector.createDecorator<string>();

@Injectable()
export class JwtGuard implements CanActivate {
  constructor(private readonly jwt: JwtService) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const request = context.switchToHttp().getRequest();
    const token = request.headers.authorization?.replace('Bearer ', '');
    request.user = await this.jwt.verifyAsync<User>(token).catch(() => {
      throw new UnauthorizedException('Sign in first.');
    });
    return true;
  }
}

@Injectable()
export class RolesGuard implements CanActivate {
  constructor(private readonly reflector: Reflector) {}

  canActivate(context: ExecutionContext): boolean {
    const role = this.reflector.getAllAndOverride(Roles, [context.getHandler(), context.getClass()]);
    return !role || context.switchToHttp().getRequest().user.role === role;
  }
}
