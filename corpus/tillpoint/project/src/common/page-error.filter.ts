import { ArgumentsHost, Catch, ExceptionFilter, HttpException, HttpStatus } from '@nestjs/common';
import { Request, Response } from 'express';

/** The API answers errors in JSON; pages answer with a page. */
@Catch(HttpException)
export class PageErrorFilter implements ExceptionFilter {
  catch(exception: HttpException, host: ArgumentsHost) {
    const request = host.switchToHttp().getRequest<Request>();
    const response = host.switchToHttp().getResponse<Response>();
    const status = exception.getStatus();
    const detail = exception.getResponse() as { message?: string | string[] };
    const problems = [detail.message ?? exception.message].flat();

    if (request.path.startsWith('/api/')) {
      response.status(status).json({ problems });
    } else if (status === HttpStatus.UNAUTHORIZED) {
      response.status(status).render('login', { title: 'Sign in', problems });
    } else {
      response.status(status).render('problem', { title: 'That did not work', problems });
    }
  }
}
